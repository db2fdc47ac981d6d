// Seeded things to import: FAQ files, and an old forum on loopback. A tenth of the threads are in Chinese.

import { writeFile } from "node:fs/promises";

import { sendPage, serve } from "../../tests/clients/support/loopback.js";
import { ENGLISH, madeUpLanguage, spell, times } from "./language.js";

const THREADS_A_PAGE = 50;

/** Returns a function that makes the next thread, whose posts have an author, a date and paragraphs. */
function threadMaker(threads, seed) {
  const { random, between, zipf, english, chinese } = madeUpLanguage(seed);
  let day = 0;
  return (mostAnswers) => {
    const text = random() < 0.1 ? chinese : english;
    const date = new Date(Date.UTC(2015, 0, 1 + Math.floor((day++ * 1800) / threads))).toISOString().slice(0, 10);
    const paragraph = () => `${text(between(6, 20))}, "${text(2)}" ${text(between(4, 18))}.`;
    const post = () => ({ author: `Ann ${spell(zipf(Math.ceil(threads / 5)))}`, date, paragraphs: times(between(1, 4), paragraph) });
    const tags = times(between(1, 4), () => ENGLISH[100 + zipf(500)]);
    return { title: `${text(between(7, 14))}?`, tags, posts: times(2 + between(0, mostAnswers), post) };
  };
}

/** JSON Lines if `file` ends in .jsonl, or else CSV. A row is a question and its answer. Resolves to the number of posts. */
export async function writeFaq(file, rows, seed) {
  const [nextThread, isJson] = [threadMaker(rows, seed), file.endsWith(".jsonl")];
  const csv = (cells) => cells.map((cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join();
  function line() {
    const { title, tags, posts: [{ author, date, paragraphs }, answer] } = nextThread(1);
    const row = { title, body: paragraphs[0], answer: answer.paragraphs.join("\n\n"), tags, author, date };
    return `${isJson ? JSON.stringify(row) : csv(Object.values({ ...row, tags: tags.join("; ") }))}\n`;
  }
  function* chunks() {
    if (!isJson) yield "Title,Body,Answer,Tags,Author,Date\n";
    for (let left = rows; left > 0; left -= 1000) yield times(Math.min(left, 1000), line).join("");
  }
  await writeFile(file, chunks());
  return 2 * rows;
}

/** Writes a recipe at the highest rate allowed. Resolves to the number of `posts`, and a way to `close` the forum. */
export async function serveForum(recipeFile, threadCount, seed) {
  const nextThread = threadMaker(threadCount, seed);
  const threads = times(threadCount, () => nextThread(5));
  const menu = `<nav><ul>${times(40, (index) => `<li><a href="/board/${index}">${ENGLISH[100 + index]}</a>`).join("")}</ul></nav>`;
  const post = ({ author, date, paragraphs }, index) => `<div class="post" id="p${index}"><b>${author}</b><time>${date}</time>
    <div class="text"><p>${paragraphs.join("<p>").replaceAll(/"(.+?)"/g, '<a href="/faq"><em>$1</em></a>')}<p class="sig">Sent from my pager</div></div>`;

  // Made beforehand, so that little of a timing is the forum's own.
  const pages = new Map(threads.map(({ title, tags, posts }, id) =>
    [`/t/${id}`, `<h1>${title}</h1>${tags.map((tag) => `<i class="tag">${tag}</i>`).join("")}${posts.map(post).join("")}`]));
  for (let from = 0; from < threadCount; from += THREADS_A_PAGE) {
    const to = from + THREADS_A_PAGE;
    const links = threads.slice(from, to).map(({ title }, index) => `<a class="topic" href="/t/${from + index}">${title}</a>`);
    pages.set(`/list/${from}`, links.join("") + (to < threadCount ? `<a rel="next" href="/list/${to}">Next</a>` : ""));
  }
  const { origin, close } = await serve(({ url }, response) =>
    pages.has(url) ? sendPage(response, menu + pages.get(url)) : response.writeHead(404).end());

  await writeFile(recipeFile, `start = ["${origin}/list/0"]
    remove = ".sig"
    limits = { requests_per_second = 1000, concurrency = 8, max_pages = ${2 * pages.size} }
    list = { links = "a.topic", next = "a[rel=next]" }
    question = { title = "h1", body = ".text", author = ".post b", date = "time", tags = ".tag" }
    answers = { each = ".post", body = ".text", author = "b", date = "time" }`);
  return { posts: threads.reduce((sum, { posts }) => sum + posts.length, 0), close };
}
