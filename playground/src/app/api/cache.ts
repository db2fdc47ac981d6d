import { InMemoryCache, type TypePolicy } from "@apollo/client";

import { pagination } from "./pagination.ts";
import introspection from "./possibleTypes.generated.ts";

/** A type's lists. Those in `keyed` come with the arguments that make them another list. */
function lists(plain: string[], keyed: Record<string, string[]> = {}): TypePolicy {
  return {
    fields: Object.fromEntries([
      ...plain.map((name) => [name, pagination()] as const),
      ...Object.entries(keyed).map(([name, args]) => [name, pagination(args)] as const),
    ]),
  };
}

export const cache = new InMemoryCache({
  possibleTypes: introspection.possibleTypes,
  typePolicies: {
    Query: lists(["tags", "featuredQuestions", "barPaths"], {
      questions: ["order", "within", "tag", "authorId", "unanswered", "followed"],
      leaderboard: ["period"],
      search: ["query", "tag", "authorId", "answered"],
      strengthLeaderboard: ["by", "sex"],
      lifts: ["userId"],
    }),
    Question: {
      fields: {
        ...lists(["comments", "revisions", "followers"], { answers: ["order"] }).fields,
        // The answers in each order were read at their own time, and catch up from there.
        eventCursor: { keyArgs: ["$order"] },
      },
    },
    Answer: lists(["comments", "revisions"]),
    Comment: lists(["revisions"]),
    Tag: lists(["followers"]),
    User: lists(["questions", "answers", "followers", "followees", "reputationHistory"], {
      sharedFollowees: ["userId"],
    }),
    Viewer: lists(
      [
        "timeline",
        "conversations",
        "bookmarks",
        "deletedPosts",
        "followedTags",
        "blockedUsers",
        "uploads",
        "withheldPosts",
      ],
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
    // These have no id, and queries select different parts of them.
    Suspension: { merge: true },
    SignInOptions: { merge: true },
    UploadQuota: { merge: true },
  },
});
