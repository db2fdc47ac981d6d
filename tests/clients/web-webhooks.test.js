// The administrators' page for webhooks.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";

import { ask, mutate } from "./support/api.js";
import { checkBothWidths, follow, press, problem, submit } from "./support/forms.js";
import { serve } from "./support/loopback.js";
import { EVENT_DEADLINE } from "./support/settings.js";
import { WebApp } from "./support/web.js";

describe("the webhooks page", () => {
  const app = WebApp.forSuite({ WENDA_WEBHOOK_NETWORKS: "127.0.0.1" });

  function assertSigned({ headers, body }, secret) {
    const key = Buffer.from(secret.replace("whsec_", ""), "base64");
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    const signature = createHmac("sha256", key).update(signed).digest("base64");
    assert.equal(headers["webhook-signature"], `v1,${signature}`);
  }

  test("an administrator adds a webhook, changes it, resends, and deletes it", async (t) => {
    const inbox = new EventEmitter();
    const receiver = await serve(async (request, response) => {
      const body = await text(request);
      response.end();
      inbox.emit("message", { path: request.url, headers: request.headers, body });
    });
    t.after(() => receiver.close());
    async function messageAfter(action) {
      const signal = AbortSignal.timeout(EVENT_DEADLINE.timeout);
      const [[message]] = await Promise.all([once(inbox, "message", { signal }), action()]);
      return message;
    }

    const admin = await app.member("admin");
    const page = await app.open(t, "/staff/webhooks", { as: admin });
    const dialog = page.getByRole("dialog");
    const row = page.locator("main .list > li");
    async function manage(name) {
      await page.getByRole("button", { name: /^Manage/ }).click();
      await press(row, name);
    }
    async function takeSecret() {
      const secret = await dialog.locator("code").innerText();
      await press(dialog, "Done");
      return secret;
    }

    await press(page, "Add a webhook");
    await submit(dialog, { URL: `${receiver.origin}/first` }, "Add");
    await problem(dialog, "Choose at least one event.");
    await dialog.getByLabel("Question asked").check();
    await checkBothWidths(page, "webhook-new");
    await press(dialog, "Add");
    const secret = await takeSecret();
    const first = await messageAfter(() => ask(app.url, admin));
    assertSigned(first, secret);

    await manage("Edit");
    await dialog.getByLabel("Answer posted").check();
    await submit(dialog, { URL: `${receiver.origin}/second` }, "Save");
    await row.locator(".tag", { hasText: "Answer posted" }).waitFor();
    await manage("Renew the secret");
    await press(dialog, "Renew the secret");
    const renewed = await takeSecret();
    assert.notEqual(renewed, secret);
    await manage("Disable");
    await row.getByText("Disabled").waitFor();
    await manage("Enable");
    await row.getByText("Enabled").waitFor();
    await checkBothWidths(page, "webhooks");

    await follow(row, "Deliveries");
    await follow(page, "Failed");
    await page.getByText("Nothing matches.").waitFor();
    await follow(page, "Delivered");
    await row.getByText(first.headers["webhook-id"]).waitFor();
    await checkBothWidths(page, "webhook-deliveries");
    const again = await messageAfter(() => press(row, "Resend"));
    assert.deepEqual(
      [again.path, again.headers["webhook-id"]],
      ["/second", first.headers["webhook-id"]],
    );
    assertSigned(again, renewed);

    await follow(page, "Webhooks");
    await manage("Delete");
    await press(dialog, "Delete");
    await page.getByText("There are no webhooks yet.").waitFor();
  });

  test("a delivery that waits for a retry is shown as failing", async (t) => {
    const receiver = await serve((_request, response) => response.writeHead(500).end());
    t.after(() => receiver.close());
    const admin = await app.member("admin");
    const input = { url: receiver.origin, events: ["QUESTION_ASKED"] };
    const selection = "webhook { id }";
    const { webhook } = await mutate(app.url, admin.token, { field: "createWebhook", input, selection });
    await ask(app.url, admin);

    const page = await app.open(t, `/staff/webhooks/${webhook.id}`, { as: admin });
    const row = page.locator("main .list > li").filter({ hasText: "500 Internal Server Error" });
    while ((await row.count()) === 0) await press(page, "Refresh");
    assert.equal(await row.locator(".badge").innerText(), "Failing");
    await row.getByText("It will be tried again on").waitFor();
    await mutate(app.url, admin.token, { field: "deleteWebhook", input: { webhookId: webhook.id } });
  });

  test("each webhook's deliveries are paged apart from the others'", async (t) => {
    const receiver = await serve((_request, response) => response.end());
    t.after(() => receiver.close());
    const admin = await app.member("admin");
    for (const path of ["/one", "/two"]) {
      const input = { url: receiver.origin + path, events: ["MEMBER_JOINED"] };
      await mutate(app.url, admin.token, { field: "createWebhook", input });
    }
    await Promise.all(Array.from({ length: 21 }, () => app.member()));

    const page = await app.open(t, "/staff/webhooks", { as: admin });
    const rows = page.locator("main .list > li");
    const messageIds = new Set();
    for (const hasText of ["/one", "/two"]) {
      await follow(rows.filter({ hasText }), "Deliveries");
      await press(page, "Show more");
      await rows.nth(20).waitFor();
      assert.equal(await rows.count(), 21);
      for (const id of await rows.locator("code").allInnerTexts()) messageIds.add(id);
      await page.goBack();
    }
    assert.equal(messageIds.size, 42);
  });
});
