// Apollo Client 4, set up for wenda.

import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { createClient } from "graphql-ws";

export const possibleTypes = {
  Node: ["Answer", "Comment", "Message", "Notification", "Question", "Tag", "User"],
  Post: ["Answer", "Comment", "Question"],
  Votable: ["Answer", "Comment", "Question"],
  Commentable: ["Answer", "Question"],
  Followable: ["Question", "Tag", "User"],
};

// A type's lists. Those in `keyed` come with the arguments that make them another list.
// These merge pages by `edges`, so select `edges { cursor node }` and not `nodes`.
const lists = (plain, keyed = {}) => ({
  fields: Object.fromEntries([
    ...plain.map((name) => [name, relayStylePagination()]),
    ...Object.entries(keyed).map(([name, keyArgs]) => [name, relayStylePagination(keyArgs)]),
  ]),
});

export const typePolicies = {
  Query: lists(["tags", "featuredQuestions", "barPaths"], {
    questions: ["order", "within", "tag", "authorId", "unanswered", "followed"],
    leaderboard: ["period"],
    search: ["query", "tag", "authorId", "answered"],
    strengthLeaderboard: ["by", "sex"],
    lifts: ["userId"],
  }),
  Question: lists(["comments", "revisions", "followers"], {
    answers: ["order"],
  }),
  Answer: lists(["comments", "revisions"]),
  Comment: lists(["revisions"]),
  Tag: lists(["followers"]),
  User: lists(["questions", "answers", "followers", "followees", "reputationHistory"], {
    sharedFollowees: ["userId"],
  }),
  Viewer: lists(
    ["timeline", "conversations", "bookmarks", "deletedPosts", "followedTags", "blockedUsers", "uploads", "withheldPosts"],
    { notifications: ["kind"] },
  ),
  Conversation: lists(["messages"]),
  Staff: lists(["cases"], { auditLog: ["userId"] }),
  Admin: lists([], {
    members: ["search", "role", "suspended"],
    posts: ["search", "kind", "state", "authorId"],
    words: ["search", "rule"],
  }),
  Webhook: lists([], { deliveries: ["state"] }),
};

// Make a new client whenever the member changes: the cache and the socket belong to one token.
export function connect({ url, token, httpLink = new HttpLink({ uri: url }) }) {
  const credentials = token ? { authorization: `Bearer ${token}` } : {};
  const authLink = new SetContextLink(({ headers }) => ({
    headers: { ...headers, ...credentials },
  }));
  const socket = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: credentials,
    // 4403 means that the token is no longer good, which trying again cannot mend.
    shouldRetry: (event) => event.code !== 4403,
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
