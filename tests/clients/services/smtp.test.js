// Mail through aiosmtpd, from Debian's python3-aiosmtpd.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { eventually, freePort, Rig } from "../faults/rig.js";
import { mutate, request } from "../support/api.js";

const URLS = {
  starttls: (address) => `smtp://${address}?tls=required`,
  implicit: (address) => `smtps://${address}`,
  plain: (address) => `smtp://${address}?tls=required`,
};

async function open(t, { mode, mechanism = "PLAIN", password = "p@ss/word", isTrusted = true }) {
  const [rig, port] = [new Rig(t), await freePort()];
  const { authority, certificate, key } = await rig.certificate();
  const script = join(import.meta.dirname, "smtp-server.py");
  const server = await rig.start(["/usr/bin/python3", script, port, mode, mechanism, certificate, key], async () => {
    const probe = connect(port, "127.0.0.1");
    await once(probe, "connect");
    probe.destroy();
  });
  const node = await rig.node({
    WENDA_SMTP_URL: URLS[mode](`wenda:${encodeURIComponent(password)}@127.0.0.1:${port}`),
    WENDA_MAIL_FROM: "问答 <ask@example.org>",
    ...(isTrusted && { SSL_CERT_FILE: authority }),
  });
  /** Resolves to a function that tells what became of the new member's mail. */
  async function signUp(username) {
    const input = { username, email: `${username}@example.com`, password: "saison kettle walrus ninety" };
    const member = await mutate(node.url, null, { field: "register", input, selection: "token" });
    const query = "{ viewer { account { confirmationMail } } }";
    return async () => (await request(node.url, query, member)).viewer.account.confirmationMail;
  }
  const mails = () => server.log.match(/^\{.*\}$/gm)?.map((line) => JSON.parse(line)) ?? [];
  return { server, node, signUp, mails };
}

for (const [mode, mechanism, username] of [
  ["starttls", "PLAIN", "river"],
  ["implicit", "LOGIN", "张三"],
]) {
  test(`mail to ${username} goes by ${mode} TLS and AUTH ${mechanism}`, async (t) => {
    const { node, signUp, mails } = await open(t, { mode, mechanism });
    await signUp(username);
    await eventually("a mail", () => mails().length === 1);
    const [{ to, isEncrypted, text }] = mails();
    assert.deepEqual({ to, isEncrypted }, { to: [`${username}@example.com`], isEncrypted: true });
    await mutate(node.url, null, { field: "confirmEmail", input: { token: text.match(/#token=(\S+)/)[1] } });

    const status = await signUp("nobody");
    await eventually("a refusal", async () => (await status()) === "REFUSED");
    assert.doesNotMatch(node.log, /ERROR|nobody@/);
  });
}

for (const [fault, options, logged, isPasswordSent] of [
  ["a wrong password", { mode: "starttls", password: "hunter2" }, /\(535\)/, true],
  ["an unknown certificate under STARTTLS", { mode: "starttls", isTrusted: false }, /certificate/i, false],
  ["an unknown certificate under implicit TLS", { mode: "implicit", isTrusted: false }, /certificate/i, false],
  ["a server with no STARTTLS", { mode: "plain" }, /STARTTLS/, false],
]) {
  test(`${fault} is logged for the operator, and the mail waits`, async (t) => {
    const { server, node, signUp, mails } = await open(t, options);
    const status = await signUp("river");
    await eventually("a second try", () => node.log.match(/WENDA_SMTP_URL/g)?.length >= 2);
    assert.match(node.log, logged);
    assert.doesNotMatch(node.log, /hunter2|p@ss/);
    assert.deepEqual([await status(), mails()], ["QUEUED", []]);
    assert.equal(server.log.includes("a password came"), isPasswordSent);
  });
}
