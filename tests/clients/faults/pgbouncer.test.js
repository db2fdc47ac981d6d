// PostgreSQL behind Debian's PgBouncer.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import pg from "pg";

import { ask, attempt, register, send } from "../support/api.js";
import { eventually, Rig } from "./rig.js";

async function behindPgBouncer(t) {
  const rig = new Rig(t);
  const postgres = await rig.postgres();
  const settings = { WENDA_DATABASE_URL: (await rig.pgbouncer(postgres)).url };
  return { rig, postgres, settings, node: await rig.node(settings) };
}

test("a node and the commands work through PgBouncer, and outlast a restart of PostgreSQL", async (t) => {
  const { rig, postgres, settings, node } = await behindPgBouncer(t);
  const member = await register(node.url);
  await ask(node.url, member);
  await node.shell("seed");
  await node.shell("check");
  assert.match(await node.shell("backup", join(rig.folder, "backup.zip")), /^Saved/);
  await assert.rejects(rig.node(settings), /another wenda server/);

  await postgres.stop("SIGINT");
  await eventually("the outage", async () => (await send(node.url, "{ __typename }")).errors?.[0].extensions.code === "UNAVAILABLE");
  await postgres.start();
  const question = { field: "askQuestion", input: { title: "Back again?", body: "So." } };
  await eventually("a write", async () => !(await attempt(node.url, member.token, question)).errors);
  await node.stop("SIGKILL");
  await ask((await rig.node(settings)).url, member);
});

test("behind PgBouncer, a node that stalls with the write lock loses it", async (t) => {
  const { postgres, node } = await behindPgBouncer(t);
  const member = await register(node.url);
  const direct = new pg.Client(postgres.url);
  await direct.connect();
  const sessions = async (condition) => (await direct.query(`SELECT FROM pg_locks WHERE ${condition}`)).rowCount;

  // This keeps the node inside its transaction until it is frozen.
  await direct.query("BEGIN; LOCK TABLE post_text IN EXCLUSIVE MODE");
  const stalled = attempt(node.url, member.token, { field: "askQuestion", input: { title: "Stalled?", body: "So." } });
  await eventually("the write to wait", () => sessions("relation = 'post_text'::REGCLASS AND NOT granted"));
  node.child.kill("SIGSTOP");
  await direct.query("COMMIT");
  await direct.end();

  assert.match(await node.shell("user", "create", "ann"), /^Created ann/);
  node.child.kill("SIGCONT");
  assert.equal((await stalled).errors[0].extensions.code, "UNAVAILABLE");
});
