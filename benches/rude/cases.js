// What the rude caller does. `prepare` runs with rate limits off, and what it resolves to is passed on.
// A case either floods the node with `request`, or does its own `act` until the time is up.

import { setTimeout as sleep } from "node:timers/promises";

import { mutate } from "../../tests/clients/support/api.js";
import { madeUpLanguage, times } from "../support/language.js";
import { numbers } from "../support/sites.js";
import { inParallel } from "../support/timing.js";
import { mutation, subscribe } from "./client.js";
import { costliestDocuments, costliestMarkdown, PREVIEW } from "./generated.js";

const aliases = (count, field) => times(count, (n) => `a${n}: ${field}`).join(" ");
const reopenedLink = (quotes, paragraphs) => `<p><a title='${'"'.repeat(quotes)}'>${"<p>x".repeat(paragraphs)}</p></a>`;
const { english, chinese } = madeUpLanguage(1);
const longChinese = () => chinese(25_000).slice(0, 50_000);

async function create({ url, rude }, field, object, input) {
  return (await mutate(url, rude.token, { field, input, selection: `${object} { id }` }))[object].id;
}

/** Resolves to the id of a question of the rude member's, with an answer for each body. */
async function thread(stage, bodies, body = "Why?") {
  const questionId = await create(stage, "askQuestion", "question", { title: "A rude question", body });
  await inParallel(8, bodies, (text) => create(stage, "postAnswer", "answer", { questionId, body: text }));
  return questionId;
}

const ANSWERS_OF_ANSWERS = "answers(first: 100) { nodes { question { answers(first: 100) { nodes { id score } } } } }";
const LONG_REPLY = `query ($id: ID!) { question(id: $id) { ${aliases(100, "body")} } }`;
const withLongBody = (stage) => thread(stage, [], longChinese());

function editing(bodyOf, pauseMs) {
  return async ({ caller, note, isOver }, postId) => {
    for (let baseRevision = 1; !isOver(); baseRevision++) {
      note(await caller.send(mutation("editPost"), { input: { postId, baseRevision, body: bodyOf(baseRevision) } }));
      await sleep(pauseMs);
    }
  };
}

const once = (name, input) => async ({ caller, note, rude }) => note(await caller.send(mutation(name), { input: input(rude) }));
const oneOf = (best, n) => ({ ...best[n % best.length].request, query: `${best[n % best.length].request.query}\n# ${n}` });

export const CASES = {
  "Introspection, 7 deep": {
    request: () => ({ query: `{ __type(name: "Question") { ${"interfaces { possibleTypes { ".repeat(7)}name${" } }".repeat(7)} } }` }),
  },
  "Introspection, 50 times over": {
    request: () => ({ query: `{ ${aliases(50, "__schema { types { fields { name args { name } } inputFields { name } } }")} }` }),
  },
  "12 previews of a link that reopens": {
    request: () => ({ query: `query ($body: String!) { ${aliases(12, "markdownPreview(body: $body)")} }`, variables: { body: reopenedLink(41_990, 1995) } }),
  },
  "17 such comments, read back": {
    async prepare(stage) {
      const parentId = await thread(stage, []);
      await inParallel(1, times(17, () => reopenedLink(85, 494)), (body) => create(stage, "postComment", "comment", { parentId, body }));
      return parentId;
    },
    request: (id) => ({ query: "query ($id: ID!) { question(id: $id) { comments { nodes { bodyHtml } } } }", variables: { id } }),
  },
  "A page of the 100 longest answers": {
    prepare: (stage) => thread(stage, times(100, () => "&".repeat(50_000))),
    request: (id) => ({ query: "query ($id: ID!) { question(id: $id) { answers(first: 100) { nodes { bodyHtml } } } }", variables: { id } }),
  },
  "90 operations through interfaces": {
    request(_, n) {
      const level = "... on Post { author { answers(first: 1) { nodes { comments(first: 1) { nodes { parent { ";
      const fragment = `fragment F on Query { node(id: "x") { ${level.repeat(4)} ${aliases(15, "id")} ${"}".repeat(28)} } }`;
      return { query: `${times(90, (index) => `query q${index} { ...F }`).join(" ")} ${fragment} # ${n}` };
    },
  },
  "New documents of 4,900 fields": {
    request: (_, n) => ({ query: `{ viewer { ${aliases(4900, "id")} } } # ${n}` }),
  },
  "The costliest query allowed": {
    prepare: (stage) => thread(stage, times(100, () => "So.")),
    request: (id, n) => ({
      query: `query ($id: ID!) { n${n}: question(id: $id) { answers(first: 100) { nodes { question { answers(first: 100) { nodes { id score createdAt viewerVote } } } } } } }`,
      variables: { id },
    }),
  },
  "Variables of 500,000 values": {
    prepare: () => times(500_000, () => 0),
    request: (body) => ({ query: PREVIEW, variables: { body } }),
  },
  "19 searches a request": {
    request: () => ({ query: `{ ${aliases(19, 'search(query: "how", first: 10) { edges { snippet } }')} }` }),
  },
  "900 prefix searches a request": {
    request: () => ({ query: `{ ${times(900, (n) => `a${n}: usersByPrefix(prefix: "m${n}", first: 1) { id }`).join(" ")} }` }),
  },
  "900 inboxes a request": {
    request: () => ({ query: `{ ${times(900, (n) => `a${n}: viewer { notifications(first: ${n % 2}) { __typename } }`).join(" ")} }` }),
  },
  "Sitemaps and pages": {
    async act({ caller, note, isOver }) {
      const read = async (n) => { while (!isOver()) note(await caller.fetch(["/sitemap.xml", "/sitemaps/0.xml", "/"][n % 3])); };
      await Promise.all(times(256, read));
    },
  },
  "The longest posts, all at once": {
    request: (_, n) => ({ query: mutation("askQuestion"), variables: { input: { title: `Question ${n}`, body: "*a* [b](c) ".repeat(4500) } } }),
  },
  "2,500 costly subscriptions, and votes": {
    prepare: (stage) => thread(stage, times(100, () => "So.")),
    async act({ caller, accomplice, note, isOver }, id) {
      const query = (alias) => `subscription ($id: ID!) { a${alias}: votesChanged(questionId: $id) { ... on Question { ${ANSWERS_OF_ANSWERS} } } }`;
      for (let first = 0; first < 2500; first += 100) {
        const socket = await caller.connect((text) => note({ outcome: text.subarray(0, 300).toString().match(/"code":"(\w+)"/)?.[1] ?? "event" }));
        times(100, (n) => subscribe(socket, n, query(first + n), { id }));
      }
      for (let count = 0; !isOver(); count++) {
        await accomplice.send(mutation("vote"), { input: { subjectId: id, direction: count % 2 ? "UP" : "DOWN" } });
        await sleep(1000);
      }
    },
  },
  "Long replies that are never read": {
    prepare: withLongBody,
    async act({ caller, isOver }, id) {
      for (let count = 0; count < 200 && !isOver(); count++) {
        (await caller.start(LONG_REPLY, { id })).on("error", () => {});
        const socket = await caller.connect().catch(() => null);
        socket?.pause();
        if (socket) subscribe(socket, 1, LONG_REPLY, { id });
      }
    },
  },
  "500 sockets with unfinished messages": {
    async act({ caller }) {
      const part = " ".repeat(1_000_000);
      for (let count = 0; count < 500; count++) (await caller.connect()).send(part, { fin: false });
    },
  },
  "Editing a question with 12 long answers": {
    prepare: (stage) => thread(stage, times(12, longChinese)),
    act: editing((revision) => `Edit ${revision}`, 1000),
  },
  "Deleting that account": {
    prepare: (stage) => thread(stage, times(12, longChinese)),
    act: once("deleteAccount", ({ password }) => ({ password, posts: "PURGE" })),
  },
  "Editing a question with 5,000 answers": {
    prepare: (stage) => thread(stage, times(5000, () => english(60))),
    act: editing((revision) => `Edit ${revision}`, 1000),
  },
  "Edits with 1,555 mentions": {
    prepare: (stage) => thread(stage, []),
    // Each mention has every beginning of its run of Chinese as a reading.
    act: editing((revision) => times(1555, (n) => `@${String.fromCodePoint(0x4e00 + n + revision).repeat(30)}`).join(" "), 0),
  },
  "Marking 50,000 notifications read": {
    async prepare({ site, rude }) {
      await site.sql(`${numbers(50_000)}
        INSERT INTO notification (recipient_id, kind, subject_id, actor_id, actor_count, post_id, question_id, is_read, created_at)
        SELECT member.id, 1, 1000000 + i, 1, 1, 1, 1, FALSE, ${Date.now()} - i FROM n, member WHERE username = '${rude.username}'`);
    },
    act: once("markNotificationsRead", () => ({})),
  },
  "The costliest generated documents": {
    prepare: ({ caller, tries, random, community }) => costliestDocuments(caller, tries, random, community),
    request: oneOf,
  },
  "The costliest generated Markdown": {
    prepare: ({ caller, tries, random }) => costliestMarkdown(caller, tries, random),
    request: oneOf,
  },
};
