// Times every operation and command on sites of several sizes. See ../README.md.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { parseArgs } from "node:util";

import { repository } from "../../tests/clients/support/settings.js";
import { CLUSTER_VARIABLES } from "../../tests/clients/support/site.js";
import { untilIdle } from "../support/sites.js";
import { time } from "../support/timing.js";
import { assertNothingIsLeftOut, cases } from "./cases/index.js";
import { measureCommands } from "./measure/commands.js";
import { measureReads } from "./measure/reads.js";
import { Results } from "./measure/results.js";
import { measureSubscriptions } from "./measure/subscriptions.js";
import { measureWrites } from "./measure/writes.js";
import { DATABASES, keptSite } from "./site/kept.js";
import { addLifters } from "./site/lifters.js";
import { shapeOf } from "./site/shape.js";
import { Stage } from "./stage.js";
import { printTimings } from "./tables.js";

/** Reads come first, since the others change the site. */
const MEASURES = { reads: measureReads, subscriptions: measureSubscriptions, commands: measureCommands, writes: measureWrites };

const hasPostgres = CLUSTER_VARIABLES.every((name) => process.env[name]);
const text = (fallback) => ({ type: "string", default: fallback });
const { values: options } = parseArgs({
  options: {
    sizes: text("10000,100000,1000000"),
    databases: text(hasPostgres ? DATABASES.join() : "sqlite"),
    only: text(""),
    seed: text("1"),
    sites: text(`${repository}/target/wide`),
    "cold-seconds": text("75"),
    json: { type: "string" },
    "whole-site": { type: "boolean" },
    rebuild: { type: "boolean" },
    "build-only": { type: "boolean" },
  },
});
const [sizes, databases, seed] = [options.sizes.split(",").map(Number), options.databases.split(","), Number(options.seed)];
assert(sizes.every((size) => Number.isInteger(size) && size >= 500), "--sizes takes numbers of questions, from 500 up.");
assert(Number.isInteger(seed) && seed > 0, "--seed takes a whole number, from 1 up.");
assert(databases.every((database) => DATABASES.includes(database)), `--databases takes ${DATABASES.join(" and ")}.`);
assert(hasPostgres || !databases.includes("postgres"), `PostgreSQL needs ${CLUSTER_VARIABLES.join(" and ")}.`);
const isChosen = ({ kind, name }) => new RegExp(options.only).test(`${kind} ${name}`) && (kind !== "whole site" || options["whole-site"]);
assert(Object.values(cases).flat().some(isChosen), "--only matches no case.");
assertNothingIsLeftOut();

async function measure(kept, size, database) {
  const [stage, results] = [new Stage(), new Results()];
  try {
    await stage.open(kept, seed);
    await stage.restart();
    // After the start, which gives an older site its tables.
    await addLifters(stage.site, shapeOf(size), kept.marks);
    if (database === "postgres") await stage.site.sql("VACUUM ANALYZE lift, lift_standing");
    await untilIdle(stage.site);
    for (const [group, measureGroup] of Object.entries(MEASURES)) {
      const chosen = cases[group].filter(isChosen);
      if (chosen.length === 0) continue;
      const spent = await time(() => measureGroup(stage, chosen, results, { coldSeconds: Number(options["cold-seconds"]) }));
      console.error(`${size} questions on ${database}: ${chosen.length} ${group} in ${(spent / 1000).toFixed(0)} s`);
    }
  } finally {
    await stage.close();
  }
  return { rows: results.rows, failures: results.failures };
}

const runs = [];
for (const size of sizes) {
  for (const database of databases) {
    const kept = await keptSite({ sites: resolve(options.sites), database, size, seed, rebuild: options.rebuild });
    if (options["build-only"]) continue;
    const run = { size, database, imported: kept.imported, ...(await measure(kept, size, database)) };
    runs.push(run);
    printTimings(run);
    if (options.json) await writeFile(options.json, JSON.stringify(runs));
  }
}
const failures = runs.flatMap((run) => run.failures);
if (failures.length > 0) {
  console.error(`Failed: ${[...new Set(failures.map(({ name }) => name))].join("; ")}`);
  process.exitCode = 1;
}
