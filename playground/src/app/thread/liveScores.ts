// A reply can be older than a score or reputation that the socket brought while it was on its way.
// The socket's last word is always what is stored, so it wins.

import type { ApolloCache } from "@apollo/client";

import {
  ScoreAndReputationFragmentDoc,
  type ScoreAndReputationFragment,
} from "./thread.generated.ts";

const heard = new Map<string, ScoreAndReputationFragment>();

export function noteLiveScore(post: ScoreAndReputationFragment) {
  // The latest goes last, since two posts may have one author.
  heard.delete(post.id);
  heard.set(post.id, post);
}

/** Call this before a request, and what it returns once the reply is in the cache. */
export function keepLiveScores() {
  const before = new Map(heard);
  return (cache: ApolloCache) => {
    for (const post of heard.values()) {
      if (post === before.get(post.id)) continue;
      cache.writeFragment({ fragment: ScoreAndReputationFragmentDoc, data: post });
    }
  };
}
