import type { ApolloCache } from "@apollo/client";

/** One lift can move anyone on any leaderboard. The one on screen is then read again. */
export function forgetBoards(cache: ApolloCache) {
  cache.evict({ fieldName: "strengthLeaderboard" });
}
