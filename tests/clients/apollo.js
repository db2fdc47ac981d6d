// Apollo Client 4, set up for wenda.

import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { createClient } from "graphql-ws";

export const possibleTypes = {
  Node: ["Answer", "Comment", "Notification", "Question", "Tag", "User"],
  Votable: ["Answer", "Comment", "Question"],
  Commentable: ["Answer", "Question"],
};

// These merge pages by `edges`, so select `edges { cursor node }` and not `nodes`.
export const typePolicies = {
  Query: { fields: { questions: relayStylePagination(["order", "tag"]) } },
  Question: { fields: { answers: relayStylePagination(), comments: relayStylePagination() } },
  Answer: { fields: { comments: relayStylePagination() } },
  Viewer: { fields: { notifications: relayStylePagination() } },
};

// Make a new client whenever the member changes: the cache and the socket belong to one token.
export function connect({ url, token, httpLink = new HttpLink({ uri: url }), webSocketImpl }) {
  const credentials = token ? { authorization: `Bearer ${token}` } : {};
  const authLink = new SetContextLink(({ headers }) => ({
    headers: { ...headers, ...credentials },
  }));
  const socket = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: credentials,
    // 4403 means that the token is no longer good, which trying again cannot mend.
    shouldRetry: (event) => event.code !== 4403,
    webSocketImpl, // Only for Node 20, which has no WebSocket of its own.
  });
  const client = new ApolloClient({
    link: ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(socket),
      authLink.concat(httpLink),
    ),
    cache: new InMemoryCache({ possibleTypes, typePolicies }),
  });
  return { client, socket };
}
