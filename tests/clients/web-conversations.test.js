// A conversation keeps what was typed, stays with its member, and reports only what was seen.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { request } from "./support/api.js";
import { checkBothWidths, news, press, problem, submit } from "./support/forms.js";
import { actsAt, button, intercept, link } from "./support/web-posts.js";
import { WebApp } from "./support/web.js";

describe("a conversation", () => {
  const app = WebApp.forSuite();
  const { act } = actsAt(() => app.url);
  const pair = () => Promise.all([app.member(), app.member()]);
  const send = (from, to, body) => act(from, "sendMessage", { recipientId: to.id, body });
  const openChat = (t, as, other) => app.open(t, `/messages/${other.username}`, { as });
  const unreadBy = async (member) =>
    (await request(app.url, "{ viewer { unreadMessageCount } }", member)).viewer.unreadMessageCount;

  const box = (page) => page.getByRole("textbox", { name: "Message" });
  const inLog = (page, text) => page.getByRole("log").getByText(text, { exact: true });
  async function write(page, text) {
    await box(page).fill(text);
    await box(page).press("Enter");
  }

  test("a refused message survives a reload, and discarding it asks first", async (t) => {
    const [one, two] = await pair();
    await act(await app.member("admin"), "setWords", { words: ["moonshine"], rule: "REJECT" });
    const page = await openChat(t, one, two);
    await write(page, "Buy moonshine");
    await problem(page, /Not sent\..*moonshine/);
    await page.reload();
    await problem(page, /Not sent\..*moonshine/);
    await press(page, "Discard");
    await press(page, "Keep it");
    await press(page, "Edit");
    assert.equal(await box(page).inputValue(), "Buy moonshine");
  });

  test("a message outlasts the end of the session, and is sent after signing in", async (t) => {
    const [one, two] = await pair();
    const page = await openChat(t, one, two);
    await page.getByText("Nothing here yet.").waitFor();
    await page.context().clearCookies();
    await write(page, "Are you there?");
    await link(page.getByRole("log"), "Sign in").click();
    await submit(
      page.locator("main"),
      { "Username or e-mail address": one.username, Password: one.password },
      "Sign in",
    );
    await press(page, "Try again");
    await inLog(page, "Sent").waitFor();
    assert.equal(await unreadBy(two), 1);
  });

  test("a message that may have arrived is not called unsent, and cannot be edited", async (t) => {
    const [one, two] = await pair();
    const page = await openChat(t, one, two);
    const held = await intercept(page, "SendMessage");
    await write(page, "Hello");
    await (await held.route).abort();
    await problem(page, "It may not have arrived.");
    assert.equal(await button(page, "Edit").count(), 0);
  });

  test("a paste that is too long stays whole, and is not sent", async (t) => {
    const [one, two] = await pair();
    const page = await openChat(t, one, two);
    await box(page).focus();
    await page.keyboard.insertText("word ".repeat(1002) + "end");
    await news(page, "This is 13 characters over the limit of 5,000.");
    await box(page).press("Enter");
    assert.equal((await box(page).inputValue()).length, 5013);
    await checkBothWidths(page, "message-too-long");

    await write(page, "🍵".repeat(5000));
    await inLog(page, "Sent").waitFor();
    assert.equal(await unreadBy(two), 1);
  });

  test("a draft can still be read after its writer has blocked the other member", async (t) => {
    const [one, two] = await pair();
    const page = await openChat(t, one, two);
    await box(page).fill("Half a thought");
    await act(one, "block", { userId: two.id });
    await page.reload();
    const draft = page.getByRole("textbox", { name: "Your draft" });
    assert.equal(await draft.inputValue(), "Half a thought");
    await checkBothWidths(page, "message-stranded");
  });

  test("a message that arrives below the fold is unread until it is seen", async (t) => {
    const [one, two] = await pair();
    for (let n = 1; n <= 25; n++) await send(two, one, `Note ${n}`);
    const page = await openChat(t, one, two);
    await inLog(page, "Note 25").waitFor();
    await link(page, "Messages").waitFor();
    await inLog(page, "Note 1").scrollIntoViewIfNeeded();

    await send(two, one, "Down here");
    await button(page, "New messages").waitFor();
    await checkBothWidths(page, "message-below");
    assert.equal(await unreadBy(one), 1);
    await press(page, "New messages");
    await link(page, "Messages").waitFor();
    assert.equal(await unreadBy(one), 0);
  });

  test("it follows a member who is renamed, and not the name", async (t) => {
    const [one, two] = await pair();
    const stranger = await app.member();
    await send(two, one, "Before");
    const page = await openChat(t, one, two);
    await inLog(page, "Before").waitFor();

    await act(two, "updateProfile", { username: "renamed" });
    await act(stranger, "updateProfile", { username: two.username });
    await send(two, one, "After");
    await inLog(page, "After").waitFor();
    await page.reload();
    await page.locator(".conversation-summary[aria-current=page]").waitFor();
    await write(page, "For you alone");
    await inLog(page, "Sent").waitFor();
    assert.deepEqual([await unreadBy(two), await unreadBy(stranger)], [1, 0]);

    await page.goto("/messages/with/nobody");
    await page.getByText("This member is not on the site.").waitFor();
  });
});
