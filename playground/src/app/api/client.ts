// The session cookie signs in both requests and the socket, so no script holds a token.

import { ApolloClient, ApolloLink, HttpLink, RefetchEventManager } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { OperationTypeNode } from "graphql";

import { resumeLink } from "../../apollo/resumeLink.ts";
import { API_PATH } from "../../basePath.ts";
import { locale } from "../i18n/language.ts";
import { cache } from "./cache.ts";
import { reconnections, socket } from "./socket.ts";
import { outdateListsLink } from "./useListQuery.ts";

declare module "@apollo/client" {
  interface RefetchEvents {
    reconnect: undefined;
  }
}

export const client = new ApolloClient({
  cache,
  link: ApolloLink.split(
    ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
    ApolloLink.from([resumeLink, new GraphQLWsLink(socket)]),
    ApolloLink.from([
      outdateListsLink,
      new HttpLink({ uri: API_PATH, headers: { "accept-language": locale } }),
    ]),
  ),
  // A subscription that is stopped and started again at once would join its old self, and miss
  // what the server sends at the start: a replay, or the first count.
  queryDeduplication: false,
  // After a break every query on screen runs again, unless it says `refetchOn: false`.
  refetchEventManager: new RefetchEventManager({ sources: { reconnect: () => reconnections } }),
  defaultOptions: {
    watchQuery: { fetchPolicy: "cache-and-network", nextFetchPolicy: "cache-first" },
  },
});
