import { useApolloClient, useQuery, useReactiveVar } from "@apollo/client/react";
import { useEffect, useRef, useState, type ReactNode } from "react";

import { tabStorage } from "../storage.ts";
import { QueryState } from "../ui/QueryState.tsx";
import { toast } from "../ui/toast.ts";
import { SessionDocument, type SessionQuery } from "./session.generated.ts";
import { isEndingVar, otherTabs, SessionContext, type Viewer } from "./session.ts";

export function SessionProvider({ children }: { children: ReactNode }) {
  const query = useQuery(SessionDocument);
  const { refetch } = query;

  useEffect(() => {
    const check = () => void refetch();
    otherTabs.addEventListener("message", check);
    return () => otherTabs.removeEventListener("message", check);
  }, [refetch]);

  useEffect(() => {
    const message = tabStorage.get("message");
    tabStorage.set("message", null);
    if (message) toast(message);
  }, []);

  // A refetch that fails must not take the whole page with it.
  const data = query.data ?? query.previousData;
  return (
    <QueryState query={{ ...query, data }}>
      {(session) => <OneMember session={session}>{children}</OneMember>}
    </QueryState>
  );
}

/** Starts afresh if the session ends, or another tab signs in as someone else. */
function OneMember({ session, children }: { session: SessionQuery; children: ReactNode }) {
  const [firstSession] = useState(session);
  const hasChanged = session.viewer?.id !== firstSession.viewer?.id;
  const isEnding = useReactiveVar(isEndingVar);
  useEffect(() => {
    if (hasChanged && !isEnding) location.reload();
  }, [hasChanged, isEnding]);
  const shown = hasChanged ? firstSession : session;
  useFreshRights(shown.viewer);
  return <SessionContext value={shown}>{children}</SessionContext>;
}

/** What the viewer may do is part of many queries, which must run again when it changes. */
function useFreshRights(viewer: Viewer | null) {
  const client = useApolloClient();
  const rights = JSON.stringify([viewer?.isActive, viewer?.user.role, !viewer?.user.suspension]);
  const knownRights = useRef(rights);
  useEffect(() => {
    if (knownRights.current === rights) return;
    knownRights.current = rights;
    // Threads that are off screen would come from the cache after Back.
    client.cache.evict({ fieldName: "question", broadcast: false });
    client.refetchQueries({ include: "active" }).catch(console.warn);
  }, [client, rights]);
}
