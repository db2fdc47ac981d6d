// Queries. A case is named by its path, and is asked as the reader unless it says otherwise.

import { times } from "../../support/language.js";
import { inParallel } from "../../support/timing.js";
import { upload } from "./acts.js";
import { CASE, MESSAGE, NOTIFICATION, operation, POST, QUESTION, RECORD, REPLY, TAG, UNREAD, USER, valuesOf } from "./documents.js";

const nest = (path, selection) => path.reduceRight((inner, step) => (inner ? `${step} { ${inner} }` : step), selection);
const nameOf = (path) => path.join(".").replaceAll("... on ", "");

export const read = (path, selection, options) => ({
  name: nameOf(path),
  kind: "read",
  as: "reader",
  document: operation("query", nest(path, selection)),
  ...options,
});

export function list(path, node, { edge, ...options } = {}) {
  const paged = (first) => {
    const [, field, filters] = path.at(-1).match(/^(\w+)(?:\((.*)\))?$/);
    return path.with(-1, `${field}(${filters ? `${filters}, ` : ""}first: ${first}, after: $after)`);
  };
  const items = edge ? `edges { ${edge} node { ${node} } }` : `nodes { ${node} }`;
  return {
    ...read(paged(20), `${items} pageInfo { hasNextPage endCursor }`, { name: nameOf(path), kind: "page", ...options }),
    cursorsDocument: operation("query", nest(paged(100), "edges { cursor } pageInfo { hasNextPage endCursor }")),
  };
}

const STAFF = { as: "overseer" };
const MAY_BE_EMPTY = { mayBeEmpty: true };
const SEARCH = { kind: "search", ...MAY_BE_EMPTY };
const THREAD = `${QUESTION} bodyHtml viewerIsFollowing viewerHasBookmarked followerCount comments(first: 10) { nodes { ${REPLY} } }
  answers { nodes { ${REPLY} isAccepted comments(first: 10) { nodes { ${REPLY} } } } }`;
const PROFILE = `${USER} bio followerCount upvotesReceived viewerIsFollowing viewerCanMessage`;
const FIGURES = "visitors activeMembers signUps posts votes";
const [BIG_THREAD, STAR, READER] = ["question(id: $bigThread)", "user(username: $starName)", 'user(username: "reader")'];

const single = [
  read(["node(id: $question)"], `... on Question { ${QUESTION} }`),
  read(["nodes(ids: $questions)"], `... on Question { ${QUESTION} }`),
  read(["question(id: $question)"], THREAD),
  read(["question(id: $question)"], THREAD, { name: "question(id: $question), as a visitor", as: null }),
  read([BIG_THREAD], THREAD),
  read(["user(username: $username)"], PROFILE),
  read([STAR], PROFILE),
  read(["tag(name: $tag)"], `${TAG} followerCount viewerIsFollowing`),
  read(["viewer"], `email isActive eventCursor user { ${USER} }`),
  read(["viewer"], UNREAD, { name: "viewer, unread counts" }),
  read(["viewer", "notificationGroups"], "kind unreadCount isEnabled"),
  read(["viewer", "account"], "id hasPassword sessions { id lastUsedAt } apiTokens { id name }"),
  read(["viewer", "uploadQuota"], "usedBytes limitBytes"),
  read(["signInOptions"], "sendsMail hasPhone oidcName"),
  read(["siteSettings"], "id name description hotFormula"),
  read(["markdownPreview(body: $prose)"], ""),
  read(["usersByPrefix(prefix: $usernamePrefix)"], USER),
  read(['usersByPrefix(prefix: "fan")'], USER),
  read(["tagsByPrefix(prefix: $tagPrefix)"], TAG),
  read(["postRecord(postId: $question)"], RECORD, STAFF),
  read(["staff", "caseCount"], "", STAFF),
  read(["statistics"], `total { ${FIGURES} } days { date ${FIGURES} }`, STAFF),
];

const FILTERS = ["tag: $bigTag", "tag: $tag", "authorId: $star", "authorId: $author", "unanswered: true", "followed: true"];
const questions = [
  ...valuesOf("QuestionOrder").flatMap((order) => [
    list([`questions(order: ${order})`], QUESTION),
    ...FILTERS.map((filter) => list([`questions(order: ${order}, ${filter})`], QUESTION, { mayBeEmpty: /\$(tag|author)\b/.test(filter) })),
  ]),
  ...valuesOf("TimeWindow")
    .filter((window) => window !== "ALL_TIME")
    .map((window) => list([`questions(order: TOP, within: ${window})`], QUESTION, MAY_BE_EMPTY)),
  list(["questions(order: TOP, within: MONTH, tag: $bigTag)"], QUESTION, MAY_BE_EMPTY),
  list(["questions(tag: $bigTag, unanswered: true)"], QUESTION),
  list(["questions(tag: $tag, authorId: $author)"], QUESTION, MAY_BE_EMPTY),
  list(["featuredQuestions"], QUESTION),
];

const REVISION = "id number title body createdAt";
const threads = [
  ...valuesOf("AnswerOrder").map((order) => list([BIG_THREAD, `answers(order: ${order})`], REPLY)),
  list([BIG_THREAD, "comments"], REPLY),
  list([BIG_THREAD, "followers"], USER),
  list(["node(id: $busyAnswer)", "... on Answer", "comments"], REPLY),
  ...["Question", "Answer", "Comment"].map((type) => list([`node(id: $edited${type})`, `... on ${type}`, "revisions"], REVISION)),
];

const REPUTATION = `id reason points createdAt post { ${POST} }`;
const community = [
  list(["tags"], TAG),
  list(["tag(name: $bigTag)", "followers"], USER),
  list([STAR, "followers"], `${USER} viewerIsFollowing`),
  list([STAR, "questions"], QUESTION),
  list([STAR, "answers"], `${REPLY} question { id title }`),
  list([STAR, "reputationHistory"], REPUTATION),
  list([READER, "reputationHistory"], REPUTATION),
  list([READER, "followees"], USER),
  list([READER, "sharedFollowees(userId: $friend)"], USER),
  list([READER, "sharedFollowees(userId: $star)"], USER, MAY_BE_EMPTY),
  ...valuesOf("LeaderboardPeriod").map((period) => list([`leaderboard(period: ${period})`], USER, { edge: "points", ...MAY_BE_EMPTY })),
];

const viewer = [
  list(["viewer", "timeline"], `id verb actorCount createdAt actors { username } post { ${POST} }`),
  list(["viewer", "notifications"], NOTIFICATION),
  list(["viewer", "notifications(kind: FOLLOWER)"], NOTIFICATION),
  list(["viewer", "notifications(kind: MENTION)"], NOTIFICATION, MAY_BE_EMPTY),
  list(["viewer", "conversations"], `id unreadCount user { ${USER} } lastMessage { ${MESSAGE} }`),
  list(["viewer", "conversation(userId: $friend)", "messages"], MESSAGE),
  list(["viewer", "bookmarks"], POST),
  list(["viewer", "followedTags"], TAG),
  list(["viewer", "blockedUsers"], USER),
  // A kept site has no files, and unused uploads would be swept from it.
  list(["viewer", "uploads"], "id thumbnailUrl bytes", {
    arrange: (stage) => inParallel(2, times(120, () => stage.members.reader), (member) => upload(stage, member)),
  }),
  list(["viewer", "withheldPosts"], RECORD),
  list(["viewer", "deletedPosts"], "id kind title body"),
];

const adminLists = (field, node, filters, searches) => [
  ...["", ...filters].map((filter) => list(["admin", filter ? `${field}(${filter})` : field], node, { ...STAFF, mayBeEmpty: filter !== "" })),
  ...searches.map((text) => list(["admin", `${field}(search: ${text})`], node, { ...STAFF, ...SEARCH })),
];
const AUDIT_ENTRY = "id act details createdAt actor { username } user { username } post { id title }";
const staff = [
  list(["staff", "cases"], CASE, STAFF),
  list(["staff", "auditLog"], AUDIT_ENTRY, STAFF),
  list(["staff", "auditLog(userId: $star)"], AUDIT_ENTRY, STAFF),
  ...adminLists("members", `id email user { ${USER} }`, ["role: MODERATOR", "role: ADMINISTRATOR", "suspended: true"], ["$username"]),
  ...adminLists("posts", RECORD, ["kind: QUESTION", "state: HIDDEN", "state: HELD", "authorId: $star"], ["$commonWord", "$rareWord"]),
  ...adminLists("words", "id text rule", ["rule: REJECT"], ['"ba"']),
  list(["admin", "webhooks", "deliveries"], "id event state outcome", STAFF),
];

const search = (filters) => list([`search(query: ${filters})`], QUESTION, { edge: "snippet", ...SEARCH });
const searches = [
  ...["$commonWord", "$rareWord", "$chineseWord", "$phrase", "$sentence", '"the"'].map(search),
  ...["tag: $tag", "authorId: $author", "answered: false"].map((filter) => search(`$commonWord, ${filter}`)),
  read(["similarQuestions(title: $sentence)"], QUESTION, SEARCH),
];

export const reads = [...single, ...questions, ...threads, ...community, ...viewer, ...staff, ...searches];
