import type { ApolloClient, DocumentNode } from "@apollo/client";
import { skipToken, useApolloClient, useSubscription } from "@apollo/client/react";
import { useEffect, useRef } from "react";

import { reconnections } from "../api/socket.ts";
import { keepLiveScores, noteLiveScore } from "./liveScores.ts";
import {
  AnswerTallyFragmentDoc,
  ArrivedPostFragmentDoc,
  ChangedPostFragmentDoc,
  RightsDocument,
  ScoresDocument,
  ThreadChangedDocument,
  ViewerCountDocument,
  VotesChangedDocument,
  type ThreadChangedSubscription,
} from "./thread.generated.ts";
import { addToThread, removeFromThread } from "./threadCache.ts";
import { postIdsOf, type Thread } from "./types.ts";

const MOST_IDS_AT_ONCE = 100;
const RETRY_WAIT_MS = 3000;

/** Keeps a cached thread up to date, and returns how many are viewing it. */
export function useLiveThread(
  thread: Thread,
  { loading, refetch }: { loading: boolean; refetch: () => Promise<unknown> },
) {
  const client = useApolloClient();
  const { id, eventCursor } = thread;

  function applyChange(event: ThreadChangedSubscription["threadChanged"]) {
    const { mustRefetch, change, postId, post, parent } = event;
    if (mustRefetch) {
      void refetch();
      return;
    }
    const { cache } = client;
    const hasArrived = change === "POSTED" || change === "RESTORED";
    if (post) {
      const [fragment, fragmentName] = hasArrived
        ? [ArrivedPostFragmentDoc, "ArrivedPost"]
        : [ChangedPostFragmentDoc, "ChangedPost"];
      cache.writeFragment({ fragment, fragmentName, data: post });
    }
    if (parent?.__typename === "Question") {
      cache.writeFragment({ fragment: AnswerTallyFragmentDoc, data: parent });
    }

    if (hasArrived && post && parent) addToThread(cache, parent, post);
    else if (change === "DELETED" && postId) removeFromThread(cache, parent, postId);

    const readAgain = (query: DocumentNode) =>
      void reread(client, query, thread).catch(() => void refetch());
    // A lock changes what the viewer may do with every post.
    if (change === "MARKED") readAgain(RightsDocument);
    // If this was the accepted answer, its author has lost reputation, and no event says so.
    const hasNoAcceptedAnswer = parent?.__typename === "Question" && !parent.acceptedAnswer;
    if (change === "DELETED" && hasNoAcceptedAnswer) readAgain(ScoresDocument);
  }

  // Votes are not replayed, so the scores are read again after each gap in the listening.
  const mayLackVotes = useRef(true);
  useEffect(() => {
    mayLackVotes.current = true;
    const subscription = reconnections.subscribe(() => (mayLackVotes.current = true));
    return () => subscription.unsubscribe();
  }, [loading]);

  function catchUpOnVotes() {
    if (!mayLackVotes.current) return;
    mayLackVotes.current = false;
    reread(client, ScoresDocument, thread).catch(() => (mayLackVotes.current = true));
  }

  // A query's reply would overwrite the events that overtook it. So these wait for it, and the
  // server then replays what came after its cursor, as it does after a break.
  const changes = useSubscription(
    ThreadChangedDocument,
    loading
      ? skipToken
      : {
          variables: { id, after: eventCursor },
          fetchPolicy: "no-cache",
          onData: ({ data: { data } }) => data && applyChange(data.threadChanged),
        },
  );
  // Its events have ids, so the cache passes on the score and the author's reputation.
  const votes = useSubscription(
    VotesChangedDocument,
    loading
      ? skipToken
      : {
          variables: { id },
          onData: ({ data: { data } }) => data && noteLiveScore(data.votesChanged),
        },
  );
  // A socket starts these in order, so the first count shows that the votes are being heard.
  const viewers = useSubscription(
    ViewerCountDocument,
    loading ? skipToken : { variables: { id }, onData: catchUpOnVotes },
  );

  // The server refused one: it is overloaded, or the question went during a break.
  const error = changes.error ?? votes.error ?? viewers.error;
  useEffect(() => {
    if (!error) return;
    const timer = setTimeout(() => void refetch(), RETRY_WAIT_MS);
    return () => clearTimeout(timer);
  }, [error, refetch]);

  return viewers.data?.viewerCount;
}

/** Reads a few fields of every loaded post again, which leaves the pages as they are. */
async function reread(client: ApolloClient, query: DocumentNode, thread: Thread) {
  const postIds = postIdsOf(thread);
  for (let start = 0; start < postIds.length; start += MOST_IDS_AT_ONCE) {
    const ids = postIds.slice(start, start + MOST_IDS_AT_ONCE);
    const restoreScores = keepLiveScores();
    await client.query({ query, variables: { ids }, fetchPolicy: "network-only" });
    restoreScores(client.cache);
  }
}
