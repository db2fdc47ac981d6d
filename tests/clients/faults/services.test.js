// Each kind of Redis, and TLS, from its URL.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { attempt, mutate, register, request } from "../support/api.js";
import { needs } from "../support/settings.js";
import { eventually, freePort, Rig, run } from "./rig.js";
import { Watcher } from "./watcher.js";

async function twoNodes(t, rig, settings) {
  const all = { WENDA_DATABASE_URL: settings.WENDA_DATABASE_URL ?? (await rig.postgres()).url, WENDA_RATE_LIMITS: "on", ...settings };
  const [near, far] = [await rig.node(all), await rig.node(all)];
  const [typist, reader] = [await register(near.url), await register(far.url)];
  const recipientId = (await request(far.url, "{ viewer { user { id } } }", reader)).viewer.user.id;
  await eventually("the reader", async () => (await request(near.url, `{ node(id: "${recipientId}") { id } }`)).node);
  await mutate(near.url, typist.token, { field: "sendMessage", input: { recipientId, body: "Hello" } });
  const watcher = await Watcher.open([far.url], reader.token, { query: "subscription { userTyping { username } }" });
  t.after(() => watcher.stop());

  /** Typing is never stored, so only Redis can carry it to the other node. */
  async function signalCrosses() {
    const heard = watcher.events.length;
    await eventually("a signal from the other node", async () => {
      await attempt(near.url, typist.token, { field: "signalTyping", input: { recipientId } });
      await new Promise((resolve) => setTimeout(resolve, 500));
      return watcher.events.length > heard;
    });
    assert.deepEqual(watcher.events.at(-1), { username: typist.username });
  }
  return { near, far, typist, signalCrosses };
}

const rateCounters = async (...servers) => (await Promise.all(servers.map(({ cli }) => cli("keys", "wenda:*:rate:*")))).join("");

test("Valkey", needs("WENDA_TEST_VALKEY"), async (t) => {
  const rig = new Rig(t);
  const valkey = await rig.redis({ program: process.env.WENDA_TEST_VALKEY });
  await (await twoNodes(t, rig, { WENDA_REDIS_URL: `valkey://127.0.0.1:${valkey.port}` })).signalCrosses();
  assert.match(await rateCounters(valkey), /rate/);
});

test("Redis Cluster, with a member killed and restarted", async (t) => {
  const [rig, members] = [new Rig(t), []];
  while (members.length < 3) members.push(await rig.redis({ after: ["--cluster-enabled", "yes", "--cluster-port", await freePort()] }));
  await run("redis-cli", ["--cluster", "create", ...members.map(({ port }) => `127.0.0.1:${port}`), "--cluster-yes"]);
  for (const { cli } of members) await eventually("the cluster", async () => (await cli("cluster", "info")).includes("state:ok"));
  const { signalCrosses } = await twoNodes(t, rig, { WENDA_REDIS_URL: `redis-cluster://127.0.0.1:${members[0].port}` });
  await signalCrosses();
  assert.match(await rateCounters(...members), /rate/);
  for (const member of members) {
    await member.stop("SIGKILL");
    await member.start();
    await signalCrosses();
  }
});

test("Sentinel, through a failover", async (t) => {
  const rig = new Rig(t);
  const primary = await rig.redis({ after: ["--repl-diskless-sync-delay", 0] });
  const replica = await rig.redis({ after: ["--replicaof", "127.0.0.1", primary.port] });
  await eventually("replication", async () => (await replica.cli("info", "replication")).includes("master_link_status:up"));
  const file = join(rig.folder, "sentinel.conf");
  await writeFile(file, `sentinel monitor main 127.0.0.1 ${primary.port} 1\nsentinel down-after-milliseconds main 2000\nsentinel failover-timeout main 5000\n`);
  const sentinel = await rig.redis({ before: [file, "--sentinel"] });
  await eventually("the replica", async () => (await sentinel.cli("sentinel", "replicas", "main")).includes("master-link-status\nok"));
  const { signalCrosses } = await twoNodes(t, rig, { WENDA_REDIS_URL: `redis-sentinel://127.0.0.1:${sentinel.port}?sentinelServiceName=main` });
  await signalCrosses();
  await primary.stop("SIGKILL");
  await eventually("the failover", async () => (await replica.cli("role")).startsWith("master"));
  await replica.cli("flushall");
  await signalCrosses();
  assert.match(await rateCounters(replica), /rate/);
});

test("TLS to PostgreSQL and Redis, whose certificates are checked", async (t) => {
  const rig = new Rig(t);
  const [{ authority, certificate, key }, port] = [await rig.certificate(), await freePort()];
  const rules = join(rig.folder, "hba.conf");
  await writeFile(rules, "hostssl all all 127.0.0.1/32 trust\n");
  const postgres = await rig.postgres("ssl=on", `ssl_cert_file=${certificate}`, `ssl_key_file=${key}`, `hba_file=${rules}`);
  await rig.redis({ after: ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"] });
  const [unknown, WENDA_REDIS_URL] = [`${postgres.url}?sslmode=verify-full`, `rediss://127.0.0.1:${port}`];
  const known = `${unknown}&sslrootcert=${authority}`;
  await assert.rejects(rig.node({ WENDA_DATABASE_URL: unknown }), /WENDA_DATABASE_URL.*certificate/);
  await assert.rejects(rig.node({ WENDA_DATABASE_URL: known, WENDA_REDIS_URL }), /WENDA_REDIS_URL.*(certificate|UnknownIssuer)/i);
  await (await twoNodes(t, rig, { WENDA_DATABASE_URL: known, WENDA_REDIS_URL, SSL_CERT_FILE: authority })).signalCrosses();
});

test("with Redis frozen, each node keeps the rate limits by itself", async (t) => {
  const rig = new Rig(t);
  const redis = await rig.redis();
  const { near, typist, signalCrosses } = await twoNodes(t, rig, { WENDA_REDIS_URL: redis.url });
  redis.child.kill("SIGSTOP");
  await eventually("the node to notice", async () => (await near.metric("redis_up")) === 0);
  const codes = new Set();
  await eventually("a limit", async () => {
    const { errors } = await attempt(near.url, typist.token, { field: "askQuestion", input: { title: "And another?", body: "So." } });
    return codes.add(errors?.[0].extensions.code).has("RATE_LIMITED");
  });
  assert.deepEqual([...codes], [undefined, "RATE_LIMITED"]);
  redis.child.kill("SIGCONT");
  await signalCrosses();
});

const isRedisUp = (node, value) => eventually(`redis_up to be ${value}`, async () => (await node.metric("redis_up")) === value);

test("nodes and commands start while Redis is down, but not with a wrong password", async (t) => {
  const rig = new Rig(t);
  const redis = await rig.redis({ after: ["--requirepass", "right"] });
  const withPassword = (password) => ({ WENDA_REDIS_URL: `redis://:${password}@127.0.0.1:${redis.port}` });
  await assert.rejects(rig.node(withPassword("hunter2")), ({ message }) => /WENDA_REDIS_URL.*WRONGPASS/.test(message) && !message.includes("hunter2"));
  await redis.stop();
  const { near, signalCrosses } = await twoNodes(t, rig, withPassword("right"));
  assert.equal(await near.metric("redis_up"), 0);
  assert.match(near.log, /cannot connect to Redis/);
  assert.doesNotMatch(near.log, /right/);
  assert.match(await near.shell("user", "create", "ann"), /^Created ann/);
  await redis.start();
  await isRedisUp(near, 1);
  await signalCrosses();
});

test("a node starts while Redis Cluster or Sentinel is down", async (t) => {
  const [rig, address] = [new Rig(t), `127.0.0.1:${await freePort()}`];
  for (const WENDA_REDIS_URL of [`redis-cluster://${address}`, `redis-sentinel://${address}?sentinelServiceName=main`]) {
    const node = await rig.node({ WENDA_REDIS_URL });
    await register(node.url);
    assert.equal(await node.metric("redis_up"), 0);
    assert.equal(await node.stop(), 0);
  }
});

test("a Redis that refuses channels or scripts, or is full, is logged and counts as down", async (t) => {
  const rig = new Rig(t);
  const redis = await rig.redis();
  const { near, far, signalCrosses } = await twoNodes(t, rig, { WENDA_REDIS_URL: redis.url });
  const acl = "acl setuser default";
  for (const [fault, cure, logged] of [
    [[`${acl} resetchannels`], `${acl} allchannels`, /carries no messages.*NOPERM/],
    [[`${acl} -subscribe`, "client kill type pubsub"], `${acl} +subscribe`, /carries no messages.*SUBSCRIBE/],
    [[`${acl} -@scripting`], `${acl} +@scripting`, /cannot count.*NOPERM/],
    [["config set maxmemory 1"], "config set maxmemory 0", /cannot count.*OOM/],
  ]) {
    near.log = "";
    for (const command of fault) await redis.cli(...command.split(" "));
    await eventually(`a line like ${logged}`, () => logged.test(near.log));
    assert.equal(await near.metric("redis_up"), 0);
    await register(near.url);
    await redis.cli(...cure.split(" "));
    for (const node of [near, far]) await isRedisUp(node, 1);
    await signalCrosses();
  }
});
