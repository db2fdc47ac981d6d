// Webhooks to a receiver behind TLS.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { eventually, Rig } from "../faults/rig.js";
import { ask, mutate, register, request } from "../support/api.js";
import { serveTls } from "./tls.js";

test("a webhook goes over TLS, and only to a certificate that the system trusts", async (t) => {
  const rig = new Rig(t);
  const [trusted, unknown] = [await rig.certificate(), await new Rig(t).certificate()];
  const node = await rig.node({ WENDA_WEBHOOK_NETWORKS: "127.0.0.1", SSL_CERT_FILE: trusted.authority });
  const admin = await register(node.url);
  await node.shell("user", "set-role", admin.username, "admin");
  await register(node.url);

  const received = [];
  const receive = async (request, response) => {
    received.push([request.url, (await json(request)).type]);
    response.end();
  };
  const origin = await serveTls(t, trusted, receive);
  const urls = [
    `${origin}/trusted`,
    `${origin.replace("127.0.0.1", "localhost")}/other-name`,
    `${await serveTls(t, unknown, receive)}/unknown-authority`,
  ];
  for (const url of urls) {
    await mutate(node.url, admin.token, { field: "createWebhook", input: { url, events: ["QUESTION_ASKED"] } });
  }
  await ask(node.url, admin);

  const query = "{ admin { webhooks { deliveries { nodes { attempts outcome } } } } }";
  const deliveries = async () => (await request(node.url, query, admin)).admin.webhooks.flatMap((each) => each.deliveries.nodes);
  await eventually("three attempts", async () => (await deliveries()).filter(({ attempts }) => attempts > 0).length === 3);
  assert.deepEqual(received, [["/trusted", "question.asked"]]);
  assert.equal((await deliveries()).filter(({ outcome }) => /certificate/.test(outcome)).length, 2);
});
