import { useMutation, useReactiveVar } from "@apollo/client/react";
import { useEffect, useState, useSyncExternalStore, type RefObject } from "react";

import { isOfflineVar } from "../api/socket.ts";
import { MarkMessagesReadDocument } from "./messages.generated.ts";

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/**
 * Sends a read receipt when the end of an unread message comes on screen, which covers those before
 * it too. `unreadIds` has the latest first. Returns whether that one is still out of view.
 */
export function useMarkRead(log: RefObject<HTMLElement | null>, unreadIds: string[]) {
  const [markRead] = useMutation(MarkMessagesReadDocument);
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const isOffline = useReactiveVar(isOfflineVar);
  const [outOfViewId, setOutOfViewId] = useState<string>();
  // A string, so that the effect runs again only when the ids change.
  const unread = unreadIds.join();

  useEffect(() => {
    if (!unread || isHidden || isOffline) return;
    const ends = unread.split(",").map((id) => ({
      id,
      end: log.current?.querySelector(`[data-message="${id}"] > footer`),
    }));
    const observer = new IntersectionObserver((entries) => {
      const inView = entries.filter((it) => it.isIntersecting).map((it) => it.target);
      const seen = ends.find(({ end }) => end && inView.includes(end));
      if (seen) markRead({ variables: { messageId: seen.id } }).catch(console.warn);
      const latest = entries.findLast(({ target }) => target === ends[0]?.end);
      if (latest) setOutOfViewId(latest.isIntersecting ? undefined : ends[0]?.id);
    });
    for (const { end } of ends) if (end) observer.observe(end);
    return () => observer.disconnect();
  }, [log, markRead, unread, isHidden, isOffline]);

  return outOfViewId !== undefined && outOfViewId === unreadIds[0];
}
