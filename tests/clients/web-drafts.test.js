// What a member has typed for a post is not lost, and makes one post.

import assert from "node:assert/strict";
import { before, describe, test } from "node:test";

import { request } from "./support/api.js";
import { checkBothWidths, news, press, problem, submit } from "./support/forms.js";
import * as on from "./support/web-posts.js";
import { WebApp } from "./support/web.js";

const GONE = { state: "detached" };
const MAY_BE_POSTED = "This may have been posted already.";
const POSTED_EARLIER = "This is posted, but may lack your latest changes.";

describe("drafts", () => {
  const app = WebApp.forSuite();
  const { act, ask, answer } = on.actsAt(() => app.url);
  let asker, admin;
  before(async () => {
    [asker, admin] = await Promise.all([app.member(), app.member("admin")]);
    await act(admin, "setWords", { words: ["doubtful"], rule: "HOLD" });
  });

  const field = (page, label) => page.getByLabel(label, { exact: true });
  const stranded = (page) => page.getByRole("textbox", { name: "Your draft" });
  async function openThread(t, id, as) {
    const page = await app.open(t, `/questions/${id}`, { as });
    await page.getByText("viewing now").waitFor();
    return page;
  }
  async function anotherTab(page) {
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    return tab;
  }
  /** Presses a button whose request reaches the server, and whose reply does not come back. */
  async function loseReply(page, operation, button) {
    const held = await on.intercept(page, operation);
    await press(page, button);
    await (await held.route).fetch();
    await (await held.route).abort();
    await news(page, MAY_BE_POSTED);
  }
  async function bodiesIn(id, list) {
    const query = `{ question(id: "${id}") { ${list} { nodes { body } } } }`;
    return (await request(app.url, query)).question[list].nodes.map(({ body }) => body);
  }

  test("discarding and cancelling ask first", async (t) => {
    const page = await app.open(t, "/ask", { as: asker });
    await field(page, "Details").fill("An hour's work");
    await press(page, "Discard draft");
    await checkBothWidths(page, "discard-draft");
    await press(page, "Keep it");
    assert.equal(await field(page, "Details").inputValue(), "An hour's work");
    await press(page, "Discard draft");
    await press(page, "Discard");
    await page.reload();
    assert.equal(await field(page, "Details").inputValue(), "");

    await page.goto(`/questions/${await ask(asker, "Cancelling")}`);
    await press(page, "Add a comment");
    await press(page, "Cancel");
    await field(page, "Your comment").waitFor(GONE);
    await press(page, "Add a comment");
    await submit(page, { "Your comment": "Worth keeping" }, "Cancel");
    await press(page, "Discard");
    await page.locator(".add-comment:focus").waitFor();
    assert.equal(await field(page, "Your comment").count(), 0);
  });

  test("two tabs each keep their own question", async (t) => {
    const first = await app.open(t, "/ask", { as: asker });
    await field(first, "Title").fill("About kettles");
    await field(first, "Details").fill("Which kettle?");
    const second = await anotherTab(first);
    await field(second, "Title").fill("About cups");
    await field(second, "Details").fill("Which cup?");
    await on.button(second, "About kettles").waitFor();
    await checkBothWidths(second, "other-draft");

    await first.reload();
    await second.reload();
    assert.equal(await field(first, "Details").inputValue(), "Which kettle?");
    assert.equal(await field(second, "Details").inputValue(), "Which cup?");

    await first.close();
    await press(second, "About kettles");
    await press(second, "Post your question");
    await on.question(second).getByText("Which kettle?").waitFor();
    await on.link(second, "Ask a question").click();
    assert.equal(await field(second, "Title").inputValue(), "About cups");
  });

  test("a discard in one tab leaves the other its text, and a post clears both", async (t) => {
    const first = await app.open(t, "/ask", { as: asker });
    await field(first, "Title").fill("In two tabs");
    await field(first, "Details").fill("Shared");
    const second = await anotherTab(first);
    await press(second, "Discard draft");
    await press(second, "Discard");
    await on.button(second, "In two tabs").waitFor();
    await first.reload();
    assert.equal(await field(first, "Details").inputValue(), "Shared");

    await press(second, "In two tabs");
    await press(second, "Post your question");
    await on.button(first, "Discard draft").waitFor(GONE);
    assert.equal(await field(first, "Details").inputValue(), "");
  });

  test("what is typed during a slow post stays, and then updates that post", async (t) => {
    const id = await ask(asker, "Slow posts");
    const page = await openThread(t, id, admin);
    const held = await on.intercept(page, "PostAnswer");
    await submit(page, { "Your answer": "Boil it" }, "Post your answer");
    const route = await held.route;
    await field(page, "Your answer").fill("Boil it twice");
    await route.continue();
    await news(page, POSTED_EARLIER);
    assert.equal(await field(page, "Your answer").inputValue(), "Boil it twice");
    await checkBothWidths(page, "posted-earlier");

    await press(page, "Post your answer");
    await on.button(page, "Discard draft").waitFor(GONE);
    await on.answer(page, "Boil it twice").waitFor();
    assert.deepEqual(await bodiesIn(id, "answers"), ["Boil it twice"]);
  });

  test("a slow post does not fetch back a member who has gone elsewhere", async (t) => {
    const page = await app.open(t, "/ask", { as: asker });
    const held = await on.intercept(page, "AskQuestion");
    await submit(page, { Title: "Left behind", Details: "Slowly" }, "Post your question");
    await on.link(page.getByRole("banner"), "Tags").click();
    await on.heading(page, "Tags").waitFor();
    await (await held.route).continue();
    await page.waitForFunction(() => !JSON.stringify(globalThis.localStorage).includes("Slowly"));
    assert.equal(new URL(page.url()).pathname, "/tags");
  });

  test("after a lost reply, a changed question is posted once, even past a reload", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/ask?tag=tea", { as: member });
    await field(page, "Title").fill("Lost reply");
    await field(page, "Details").fill("First text");
    await loseReply(page, "AskQuestion", "Post your question");
    await page.reload();
    await news(page, MAY_BE_POSTED);
    await page.getByRole("combobox", { name: "Tags" }).fill("more");
    await submit(page, { Title: "Lost reply?", Details: "Latest text" }, "Post your question");
    await on.heading(page, "Lost reply?").waitFor();

    const query = `{ questions(authorId: "${member.id}") { nodes { body tags { name } } } }`;
    assert.deepEqual((await request(app.url, query)).questions.nodes, [
      { body: "Latest text", tags: [{ name: "tea" }, { name: "more" }] },
    ]);
  });

  test("after a lost reply, a changed answer, comment or edit is there once", async (t) => {
    const id = await ask(asker, "Lost replies");
    const page = await openThread(t, id, admin);
    await press(page, "Add a comment");
    await field(page, "Your comment").fill("Why");
    await loseReply(page, "PostComment", "Post comment");
    await submit(page, { "Your comment": "Why?" }, "Post comment");
    await field(page, "Your comment").waitFor(GONE);
    assert.deepEqual(await bodiesIn(id, "comments"), ["Why?"]);
    assert.deepEqual(await on.comment(page).locator(".prose").allInnerTexts(), ["Why?"]);

    await field(page, "Your answer").fill("So");
    await loseReply(page, "PostAnswer", "Post your answer");
    await submit(page, { "Your answer": "So." }, "Post your answer");
    await on.button(page, "Discard draft").waitFor(GONE);
    assert.deepEqual(await bodiesIn(id, "answers"), ["So."]);

    await on.fromMenu(on.answer(page), "Edit");
    await field(page, "Text").fill("Thus");
    await loseReply(page, "EditPost", "Save");
    // Events come in order, so the page has heard of the edit once this shows.
    await act(asker, "editPost", { postId: id, baseRevision: 1, title: "Found replies" });
    await on.heading(page, "Found replies").waitFor();
    await submit(page, { Text: "Thus." }, "Save");
    await field(page, "Text").waitFor(GONE);
    assert.deepEqual(await bodiesIn(id, "answers"), ["Thus."]);
  });

  test("a retry says if the first try is held, and posts anew if that was deleted", async (t) => {
    const id = await ask(asker, "Held and deleted");
    const member = await app.member();
    const page = await openThread(t, id, member);
    await field(page, "Your answer").fill("A doubtful claim");
    await loseReply(page, "PostAnswer", "Post your answer");
    await submit(page, { "Your answer": "A claim" }, "Post your answer");
    await problem(page, "Your earlier text waits for a moderator");
    assert.equal(await field(page, "Your answer").inputValue(), "A claim");

    await field(page, "Your answer").fill("");
    await field(page, "Your answer").fill("Another answer");
    await loseReply(page, "PostAnswer", "Post your answer");
    await on.fromMenu(on.answer(page), "Delete");
    await press(page.getByRole("dialog"), "Delete");
    await on.answer(page).waitFor(GONE);
    await press(page, "Post your answer");
    await on.button(page, "Discard draft").waitFor(GONE);
    assert.deepEqual(await bodiesIn(id, "answers"), ["Another answer"]);
  });

  test("an answer can still be read when its question is closed or deleted", async (t) => {
    const [id, originalId] = [await ask(asker, "Going"), await ask(asker, "Original")];
    const page = await openThread(t, id, await app.member());
    await field(page, "Your answer").fill("A long answer");
    assert.equal(await stranded(page).count(), 0);

    await act(admin, "markQuestion", { questionId: id, duplicateOfId: originalId });
    assert.equal(await stranded(page).inputValue(), "A long answer");
    await checkBothWidths(page, "stranded-draft");
    await act(admin, "markQuestion", { questionId: id, duplicateOfId: null });
    assert.equal(await field(page, "Your answer").inputValue(), "A long answer");
    await stranded(page).waitFor(GONE);

    await act(asker, "deletePost", { postId: id });
    await on.heading(page, "Page not found").waitFor();
    assert.equal(await stranded(page).inputValue(), "A long answer");
    await page.reload();
    assert.equal(await stranded(page).inputValue(), "A long answer");
    await press(page, "Discard draft");
    await press(page, "Discard");
    await stranded(page).waitFor(GONE);
  });

  test("an edit is open again after a reload, and outlasts its post like a comment", async (t) => {
    const id = await ask(asker, "Edits");
    const member = await app.member();
    const postId = await answer(member, id, "Rough");
    const page = await openThread(t, id, member);
    await press(on.answer(page), "Add a comment");
    await field(page, "Your comment").fill("An aside");
    await on.fromMenu(on.answer(page), "Edit");
    await field(page, "Text").fill("Polished");
    await page.reload();
    assert.equal(await field(page, "Text").inputValue(), "Polished");

    await act(admin, "hidePost", { postId, reason: "Off topic" });
    await stranded(page).nth(1).waitFor();
    const texts = await stranded(page).evaluateAll((areas) => areas.map((it) => it.value));
    assert.deepEqual(texts, ["Polished", "An aside"]);
  });

  test("a member whose session has ended is led to sign in, and back to the draft", async (t) => {
    const id = await ask(asker, "Sessions");
    const member = await app.member();
    const page = await openThread(t, id, member);
    await page.context().clearCookies();
    await on.upvoteButton(on.question(page)).click();
    await on.link(page.locator(".toast"), "Sign in").waitFor();
    await submit(page, { "Your answer": "Still here" }, "Post your answer");
    await on.link(page.locator(".answer-form").getByRole("alert"), "Sign in").click();
    await submit(
      page.locator("main"),
      { "Username or e-mail address": member.username, Password: member.password },
      "Sign in",
    );
    assert.equal(await field(page, "Your answer").inputValue(), "Still here");
    assert.equal(await page.getByText(MAY_BE_POSTED).count(), 0);
  });

  test("drafts that an earlier version stored are still there", async (t) => {
    const page = await app.open(t, "/", { as: asker });
    const { viewer } = await request(app.url, "{ viewer { id } }", asker);
    const question = { title: "Old title", body: "Old text", tags: [], clientKey: "1-2-3-4" };
    await page.evaluate((items) => Object.assign(globalThis.localStorage, items) && null, {
      [`wenda:draft:${viewer.id}:question`]: JSON.stringify(question),
      [`wenda:draft:${viewer.id}:message:${admin.id}`]: "492817",
    });
    await page.goto("/ask");
    assert.equal(await field(page, "Details").inputValue(), "Old text");
    await page.goto(`/messages/${admin.username}`);
    assert.equal(await page.getByRole("textbox", { name: "Message" }).inputValue(), "492817");
  });

  test("a report's details are not cut short", async (t) => {
    const page = await openThread(t, await ask(asker, "Reports"), await app.member());
    await on.fromMenu(on.question(page), "Report");
    await field(page, "Details").focus();
    await page.keyboard.insertText("x".repeat(503));
    assert.deepEqual(
      await field(page, "Details").evaluate((it) => [it.value.length, it.validationMessage]),
      [503, "This is 3 characters over the limit of 500."],
    );
  });
});
