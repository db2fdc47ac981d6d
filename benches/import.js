// Times `wenda import file` and `wenda import crawl` into an empty site, dry and then for real:
//   node import.js [--rows 1000,100000] [--threads 100,2000]
// It uses PostgreSQL and Redis if the two WENDA_TEST_ URLs are set, and otherwise SQLite.

import assert from "node:assert/strict";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { openSite } from "./support/sites.js";
import { serveForum, writeFaq } from "./support/sources.js";
import { runCommand } from "./wide/measure/commands.js";

const text = (fallback) => ({ type: "string", default: fallback });
const { values } = parseArgs({ options: { rows: text("1000,100000"), threads: text("100,2000") } });
const [rows, threads] = [values.rows, values.threads].map((sizes) => sizes.split(",").filter(Boolean).map(Number));
assert([...rows, ...threads].every((size) => Number.isInteger(size) && size > 0), "--rows and --threads take whole numbers, from 1 up.");

const results = {};

/** `prepare` writes the file, and resolves to the number of `posts` and perhaps a way to `close`. */
async function measure(name, command, fileName, prepare) {
  const site = await openSite();
  let source;
  try {
    // So that making the tables is not timed.
    await site.startNode();
    await site.stopNodes();
    const file = join(site.dataFolder, fileName);
    const { posts } = (source = await prepare(file));
    for (const flags of [["--dry-run"], []]) {
      const { milliseconds, peakMib, stdout } = await runCommand(site, ["import", command, file, ...flags]);
      const imported = [...stdout.matchAll(/^\s*(?:questions|answers)\s+(\d+)/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
      assert.equal(imported, posts, `${name} has ${posts} posts, but:\n${stdout}`);
      const seconds = milliseconds / 1000;
      results[[name, ...flags].join(", ")] = { posts, seconds: Number(seconds.toFixed(2)), "posts a second": Math.round(posts / seconds), "peak MiB": peakMib };
    }
  } finally {
    source?.close?.();
    await site.close();
  }
}

for (const [format, fileName] of Object.entries({ CSV: "faq.csv", "JSON Lines": "faq.jsonl" })) {
  for (const size of rows) await measure(`${format}, ${size} rows`, "file", fileName, async (file) => ({ posts: await writeFaq(file, size, 1) }));
}
for (const size of threads) await measure(`forum, ${size} threads`, "crawl", "recipe.toml", (file) => serveForum(file, size, 1));
console.table(results);
