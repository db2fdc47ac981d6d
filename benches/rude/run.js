// One rude caller beside ordinary traffic, on a node with its default limits.
//   node rude/run.js [--only PATTERN] [--seconds 8] [--seed 1] [--tries 400]
// It runs on PostgreSQL if the two WENDA_TEST_ URLs are set.

import { once } from "node:events";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";

import { register, request } from "../../tests/clients/support/api.js";
import { seededRandom } from "../../tests/clients/support/random.js";
import { times } from "../support/language.js";
import { addMembers, globalId, openSite, signIn, untilIdle } from "../support/sites.js";
import { quantile } from "../support/timing.js";
import { CASES } from "./cases.js";
import { Caller } from "./client.js";
import { gather, MEMBERS } from "./ordinary.js";

const TARGETS = { grownMib: 100, p99: 100, refusalMs: 100 };
const METRICS = "127.0.3.1:19100";

const text = (fallback) => ({ type: "string", default: fallback });
const { values } = parseArgs({ options: { only: text(""), seconds: text("8"), seed: text("1"), tries: text("400") } });
const seconds = Number(values.seconds);

/** Leaves the site with no node running. */
async function prepare(site, { prepare: prepareCase }) {
  await site.run("seed", "--questions", "300");
  const firstId = await addMembers(site, "ordinary", MEMBERS + 1);
  const [accompliceToken, ...tokens] = await signIn(site, firstId, MEMBERS + 1);
  const members = times(MEMBERS, (n) => ({ id: globalId("User", firstId + 1 + n), token: tokens[n] }));
  const url = await site.startNode();
  const questions = (await request(url, "{ questions(first: 100) { nodes { id } } }")).questions.nodes.map(({ id }) => id);
  const [community, rude] = [{ members, questions }, await register(url)];
  const caller = new Caller(url, "127.0.2.1", rude.token);
  const prepared = await prepareCase?.({ site, url, rude, caller, community, tries: Number(values.tries), random: seededRandom(Number(values.seed)) });
  caller.close();
  await untilIdle(site);
  await site.stopNodes();
  return { community, rude, accompliceToken, prepared };
}

async function measure(site, name, { community, ...forWorker }) {
  const url = await site.startNode("127.0.0.1:0", ["--rate-limits", "on", "--metrics-listen", METRICS]);
  const ordinary = await gather(url, community);
  await ordinary.act(2);
  const before = await site.residentMemoryMib();
  const worker = name in CASES && new Worker(new URL("worker.js", import.meta.url), { workerData: { name, url, seconds, ...forWorker } });
  const [served, [rude]] = await Promise.all([ordinary.act(seconds), worker ? once(worker, "message") : [{ outcomes: {} }]]);
  const grownMib = (await site.peakMemoryMib()) - before;
  const metrics = await (await fetch(`http://${METRICS}/metrics`)).text();
  ordinary.close();
  if (worker) await worker.terminate();
  const spent = served.map(({ ms }) => ms);
  const lockMs = metrics.match(/^wenda_write_lock_longest_seconds (\S+)/m)?.[1] * 1000;
  return { ...rude, grownMib, lockMs, p99: quantile(spent, 0.99), slowest: Math.max(...spent), failed: served.filter(({ outcome }) => outcome !== "ok").length };
}

console.log("| The rude caller | One alone, ms | Others' p99, ms | Their slowest | Growth, MiB | Longest lock, ms | Its outcomes |\n|---|---|---|---|---|---|---|");
for (const name of ["Nobody", ...Object.keys(CASES)].filter((it) => new RegExp(values.only, "i").test(it))) {
  const site = await openSite();
  try {
    const { alone, outcomes, grownMib, lockMs, p99, slowest, failed } = await measure(site, name, await prepare(site, CASES[name] ?? {}));
    const isRefusal = alone?.ms !== undefined && alone.outcome !== "ok";
    const misses = failed > 0 || grownMib >= TARGETS.grownMib || p99 >= TARGETS.p99 || (isRefusal && alone.ms >= TARGETS.refusalMs);
    const told = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome}`);
    const cells = [name, alone?.ms ? `${alone.ms.toFixed(0)}${isRefusal ? ", refused" : ""}` : "", p99.toFixed(0), slowest.toFixed(0), grownMib, lockMs.toFixed(0), told.join(", ")];
    console.log(`| ${cells.join(" | ")} |${misses ? ` MISSES A TARGET${failed > 0 ? `: ${failed} of the others' requests failed` : ""}` : ""}`);
    if (misses) process.exitCode = 1;
  } finally {
    await site.close();
  }
}
