// Seeded searches for the documents and the Markdown that take the server longest.

import { hasFields, makeRequest } from "../../tests/clients/support/documents.js";
import { times } from "../support/language.js";

const KEPT = 5;
/** Fields that find something on the sample site, for any member. */
const FRUITFUL = /^(questions?|answers|comments|author|parent|revisions|nodes|edges|node|__schema|types|fields|type|body|bodyHtml)$/;
export const PREVIEW = "query ($body: String!) { markdownPreview(body: $body) }";

/** Resolves to the slowest few. Each try is a new candidate, or a change to one of those. */
async function climb(caller, tries, random, { make, change, toRequest }) {
  let best = [];
  for (let count = 0; count < tries; count++) {
    const genes = best.length === KEPT && random() < 0.6 ? change(best[Math.floor(random() * KEPT)].genes) : make();
    const request = toRequest(genes);
    const { ms, bytes, outcome } = await caller.send(request.query, request.variables);
    best = [...best, { genes, request, ms, bytes, outcome }].sort((a, b) => b.ms - a.ms).slice(0, KEPT);
  }
  return best;
}

export function costliestDocuments(caller, tries, random, { questions }) {
  const between = (low, high) => low + Math.floor(random() * (high - low + 1));
  const make = () => ({ width: between(1, 30 ** random()), depth: between(1, 12), nesting: random(), focus: random(), first: between(1, 100 ** random()), size: between(20, 3000) });
  const change = (genes) => Object.fromEntries(Object.entries(make()).map(([name, other]) => [name, random() < 0.3 ? other : genes[name]]));
  function toRequest({ width, depth, nesting, focus, first, size }) {
    let fields = 0;
    const choose = (all) => {
      fields += 1;
      const isNested = random() < nesting;
      const some = all.filter((field) => hasFields(field) === isNested);
      const fruitful = random() < focus ? some.filter(({ name }) => FRUITFUL.test(name)) : [];
      return [fruitful, some, all].find((list) => list.length > 0);
    };
    const values = { first: [first], id: questions, ids: [questions.slice(0, first)], after: [null], query: ["how"], name: ["Question"], tag: [null], authorId: [null], within: ["ALL_TIME"] };
    return makeRequest(random, { width, depth, kinds: ["query"], choose, values, isFull: () => fields >= size });
  }
  return climb(caller, tries, random, { make, change, toRequest });
}

const PIECES = [
  "\n", "\n\n", " ", "x", "字", '"', "&", "\\", "*", "**", "_", "~~", "`", "```\n", ">", "- ", "1. ", "# ", "    ", "[", "]", "](", ")", "![", "[a]", "\n[a]: /",
  "|", "|a", "|-", "|:-:", "www.a.cn ", "http://a.cn，", "a@b.cn ", "@ann ", "<", "<p>", "</p>", "<a title='", "'>", "<a ", "a1 ", "</a>", "<b>", "</b>", "<i><s><u>", "</i></s></u>",
  "<div>", "</div>", "<table>", "</table>", "<td>", "</td>", "<li>", "</li>", "<img ", "<!--", "-->",
  "$", "$$", "\n$$\n", "[^a]", "\n[^a]: ", "\n<x>", "</x>",
];
const MAX_POST_LENGTH = 50_000;

export function costliestMarkdown(caller, tries, random) {
  const piece = () => PIECES[Math.floor(random() * PIECES.length)];
  // A run is a few pieces, either once or repeated to fill its share of the post.
  const run = () => ({ text: times(1 + Math.floor(random() * 3), piece).join(""), share: random() < 0.5 ? 0 : random() ** 2 });
  const make = () => times(6, run);
  const change = (runs) => runs.map((kept) => (random() < 0.25 ? run() : kept));
  function toRequest(runs) {
    const total = runs.reduce((sum, { share }) => sum + share, 1e-9);
    const body = runs.map(({ text, share }) => text.repeat(Math.max(1, (MAX_POST_LENGTH * 0.99 * share) / total / text.length))).join("");
    return { query: PREVIEW, variables: { body } };
  }
  return climb(caller, tries, random, { make, change, toRequest });
}
