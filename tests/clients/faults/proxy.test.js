// deploy/nginx-site.conf on Debian's nginx.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import WebSocket from "ws";

import { request } from "../support/api.js";
import { Ledger } from "./ledger.js";
import { startProxy } from "./nginx.js";
import { Rig, run } from "./rig.js";

const SOCKETS = 5000;

test("behind nginx, a rolling restart fails no request and loses no event", async (t) => {
  const rig = new Rig(t);
  const settings = { WENDA_DATABASE_URL: (await rig.postgres()).url, WENDA_REDIS_URL: (await rig.redis()).url };
  const nodes = [await rig.node(settings), await rig.node(settings)];
  // The members sign up while one node serves, since another may learn of them a moment late.
  await nodes[1].stop();
  const { url, secureOrigin, authority } = await startProxy(rig, nodes);
  const { stdout } = await run("curl", ["--noproxy", "*", "-sS", "--cacert", authority, `${secureOrigin}/readyz`]);
  assert.equal(stdout, "ready\n");
  const ledger = await Ledger.open(t, [url]);
  await nodes[1].start();

  for (const node of [...nodes, ...nodes]) {
    await ledger.progress(40);
    assert.equal(await node.stop(), 0);
    await node.start();
  }
  await ledger.audit(nodes[0]);
  assert.equal(ledger.retries, 0);
  assert.ok(ledger.closeCodes.includes(1001));
  t.diagnostic(`${ledger.acknowledged} writes, none retried`);
});

test("one worker of nginx holds thousands of sockets", async (t) => {
  const [rig, sockets] = [new Rig(t), []];
  t.after(() => sockets.forEach((socket) => socket.terminate()));
  const node = await rig.node({ WENDA_PING_SECONDS: "255" });
  const { url } = await startProxy(rig, [node]);
  async function open() {
    const socket = new WebSocket(url.replace("http", "ws"), "graphql-transport-ws");
    await once(socket, "open");
    sockets.push(socket);
    socket.send(JSON.stringify({ type: "connection_init" }));
    await once(socket, "message");
  }
  while (sockets.length < SOCKETS) await Promise.all(Array.from({ length: 50 }, open));
  assert.equal(await node.metric("sockets"), SOCKETS);
  assert.deepEqual(await request(url, "{ __typename }"), { __typename: "Query" });
});
