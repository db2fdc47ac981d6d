// Private messages in the web app, between members who each have a browser.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { request } from "./support/api.js";
import { actsAt, MARKUP } from "./support/web-posts.js";
import { checkPage, PHONE, WebApp } from "./support/web.js";

describe("messages", () => {
  const app = WebApp.forSuite();

  const pair = () => Promise.all([app.member(), app.member()]);
  const { act } = actsAt(() => app.url);
  const send = (from, to, body) => act(from, "sendMessage", { recipientId: to.id, body });
  const openChat = (t, as, other, options) =>
    app.open(t, `/messages/${other.username}`, { as, ...options });

  const box = (page) => page.getByRole("textbox", { name: "Message" });
  const inLog = (page, text) => page.getByRole("log").getByText(text, { exact: true });
  const bubbles = (page) => page.locator(".bubble").allInnerTexts();
  const summaries = (page) => page.locator(".conversation-summary");
  async function write(page, text) {
    await box(page).fill(text);
    await box(page).press("Enter");
  }

  test("two members see each other's messages, typing and read receipts", async (t) => {
    const [one, two] = await pair();
    const first = await app.open(t, "/messages", { as: one });
    const second = await app.open(t, "/messages", { as: two });
    await second.getByText("You have no messages yet.").waitFor();

    await first.getByRole("button", { name: "New message" }).click();
    await first.getByLabel("To", { exact: true }).fill(two.username);
    await first.getByRole("dialog").getByRole("link").click();
    await write(first, "Is it **cold** enough?");
    await inLog(first, "Sent").waitFor();

    await second.getByRole("link", { name: "Messages, 1 unread" }).waitFor();
    await summaries(second).filter({ hasText: one.username }).click();
    await inLog(second, "Is it **cold** enough?").waitFor();
    await inLog(first, "Read").waitFor();
    await second.getByRole("link", { name: "Messages", exact: true }).waitFor();

    await box(second).fill("Nearly");
    await first.getByText("typing…").waitFor();
    await second.getByRole("button", { name: "Send" }).click();
    await inLog(first, "Nearly").waitFor();
    await inLog(second, "Read").waitFor();
    for (const page of [first, second]) {
      assert.deepEqual(await bubbles(page), ["Is it **cold** enough?", "Nearly"]);
    }
  });

  test("a tab that is out of sight sends no read receipt", async (t) => {
    const [one, two] = await pair();
    const page = await openChat(t, one, two);
    await page.getByText("Nothing here yet.").waitFor();
    const setHidden = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(globalThis.document, "hidden", { value, configurable: true });
        globalThis.document.dispatchEvent(new Event("visibilitychange"));
      }, value);

    await setHidden(true);
    await send(two, one, "First");
    await inLog(page, "First").waitFor();
    await send(two, one, "Second");
    await page.getByRole("link", { name: "Messages, 2 unread" }).waitFor();
    await setHidden(false);
    await page.getByRole("link", { name: "Messages", exact: true }).waitFor();
  });

  test("what was written on either side of a restart arrives once, in order", async (t) => {
    const [one, two] = await pair();
    await send(two, one, "Before");
    const [first, second] = [await openChat(t, one, two), await openChat(t, two, one)];
    await inLog(second, "Read").waitFor();

    await app.restart(async () => {
      await write(first, "During 1");
      await write(first, "During 2");
      await first.getByText("It may not have arrived.").nth(1).waitFor();
    });
    await inLog(second, "During 2").waitFor();
    await write(second, "After");
    await inLog(first, "After").waitFor();
    await inLog(second, "Read").waitFor();
    for (const page of [first, second]) {
      assert.deepEqual(await bubbles(page), ["Before", "During 1", "During 2", "After"]);
    }
  });

  test("earlier pages stay, and what came while offline is caught up on", async (t) => {
    const [one, two] = await pair();
    const third = await app.member();
    const texts = Array.from({ length: 36 }, (_, index) => `Note ${index}`);
    for (const text of texts.slice(0, 34)) await send(two, one, text);
    const page = await openChat(t, one, two);
    await page.getByRole("button", { name: "Show earlier messages" }).click();
    await inLog(page, "Note 0").waitFor();

    await page.context().setOffline(true);
    await page.getByText("You are offline.").waitFor();
    await send(third, one, "From elsewhere");
    for (const text of texts.slice(34)) await send(two, one, text);
    await page.context().setOffline(false);

    await inLog(page, "Note 35").waitFor();
    assert.deepEqual(await bubbles(page), texts);
    await summaries(page).first().getByText("Note 35").waitFor();
    assert.deepEqual(await summaries(page).locator("p").allInnerTexts(), [
      "Note 35",
      "From elsewhere",
    ]);
  });

  test("a message whose reply was lost is stored once when it is tried again", async (t) => {
    const [one, two] = await pair();
    const page = await openChat(t, one, two);
    // Without the socket, only the reply can tell the page that the message arrived.
    await page.routeWebSocket("**/graphql", () => {});
    await page.reload();
    let isFirstTry = true;
    await page.route("**/graphql", async (route) => {
      const isSending = route.request().postDataJSON().operationName === "SendMessage";
      if (!isSending || !isFirstTry) return route.continue();
      isFirstTry = false;
      await route.fetch();
      await route.abort();
    });

    await write(page, "Only once");
    await page.getByRole("button", { name: "Try again" }).click();
    await inLog(page, "Sent").waitFor();
    assert.deepEqual(await bubbles(page), ["Only once"]);
    const { viewer } = await request(app.url, "{ viewer { unreadMessageCount } }", two);
    assert.equal(viewer.unreadMessageCount, 1);
  });

  test("a conversation loads afresh when the server cannot replay its events", async (t) => {
    const [one, two] = await pair();
    const page = await openChat(t, one, two);
    // Every event becomes the one that a cursor of over a week ago gets.
    await page.routeWebSocket("**/graphql", (socket) => {
      socket.connectToServer().onMessage((text) => {
        const frame = JSON.parse(text);
        const nothing = { change: null, messageId: null, message: null, conversation: null };
        Object.assign(frame.payload?.data?.event ?? {}, nothing, { mustRefetch: true });
        socket.send(JSON.stringify(frame));
      });
    });
    await page.reload();
    await page.getByText("Nothing here yet.").waitFor();
    for (const text of ["First", "Second"]) {
      await send(two, one, text);
      await inLog(page, text).waitFor();
    }
    assert.deepEqual(await bubbles(page), ["First", "Second"]);
  });

  test("an image is sent, and neither Shift nor an input method's Enter sends", async (t) => {
    const [one, two] = await pair();
    const page = await openChat(t, one, two);
    await box(page).fill("看");
    await box(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await box(page).press("Shift+Enter");
    assert.equal(await box(page).inputValue(), "看\n");

    const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 40 } });
    await page
      .locator("[type=file]")
      .setInputFiles({ name: "a.png", mimeType: "image/png", buffer });
    await page.locator("textarea", { hasText: "![Image](" }).waitFor();
    await box(page).press("Enter");
    await summaries(page).getByText("You: 看 [Image]").waitFor();
    const image = page.getByRole("log").getByRole("img", { name: "image" });
    assert.equal(await image.evaluate((it) => it.decode().then(() => it.naturalWidth)), 40);
  });

  test("a refused message says why, a held one waits, and a draft survives a reload", async (t) => {
    const [one, two] = await pair();
    const admin = await app.member("admin");
    await act(admin, "setWords", { words: ["moonshine"], rule: "REJECT" });
    await act(admin, "setWords", { words: ["hooch"], rule: "HOLD" });
    const page = await openChat(t, one, two);

    await write(page, "Buy moonshine");
    await page.getByText(/Not sent\..*moonshine/).waitFor();
    await page.getByRole("button", { name: "Edit" }).click();
    assert.equal(await box(page).inputValue(), "Buy moonshine");
    await write(page, "Buy hooch");
    await inLog(page, "Waiting for a moderator").waitFor();
    assert.deepEqual(await bubbles(page), ["Buy hooch"]);

    await box(page).fill("Half a thought");
    await page.reload();
    assert.equal(await box(page).inputValue(), "Half a thought");
  });

  test("a member deletes a message, blocks its sender and deletes the conversation", async (t) => {
    const [one, two] = await pair();
    for (const text of ["Kept", "Unwanted"]) await send(two, one, text);
    const page = await openChat(t, one, two);
    async function choose(menu, item, confirmation) {
      await page.getByRole("button", { name: menu }).last().click();
      await page.getByRole("button", { name: item, exact: true }).click();
      await page.getByRole("dialog").getByRole("button", { name: confirmation }).click();
    }

    await inLog(page, "Unwanted").waitFor();
    await choose("Options for this message", "Delete", "Delete");
    await inLog(page, "Unwanted").waitFor({ state: "detached" });
    await summaries(page).getByText("Kept").waitFor();
    assert.deepEqual(await bubbles(page), ["Kept"]);

    await choose("Options for this conversation", "Block", "Block");
    await page.getByText("You have blocked this member.").waitFor();
    assert.equal(await box(page).count(), 0);

    await choose("Options for this conversation", "Delete conversation", "Delete");
    await page.getByText("You have no messages yet.").waitFor();
    await page.waitForURL("**/messages");
  });

  test("markup stays text, and the pages are accessible at both widths", async (t) => {
    const [one, two] = await pair();
    await act(two, "updateProfile", { displayName: MARKUP });
    await send(two, one, `<script>alert(1)</script> ${"long".repeat(60)}`);
    await send(one, two, "A reply");
    const page = await openChat(t, one, two);
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    await page.getByRole("log").getByText("<script>alert(1)</script>").waitFor();
    assert.equal(await page.locator("main script, main [onerror]").count(), 0);

    await checkPage(page, "conversation-desktop");
    await page.setViewportSize(PHONE);
    await checkPage(page, "conversation-phone");
    await page.getByRole("link", { name: "All conversations" }).click();
    await summaries(page).getByText(MARKUP).waitFor();
    await checkPage(page, "messages-phone");

    await page.goto("/messages/nobody-at-all");
    await page.getByText("No member has that name.").waitFor();
  });
});
