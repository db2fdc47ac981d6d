// The web app's question page.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { before, describe, test } from "node:test";

import { request } from "./support/api.js";
import { checkBothWidths } from "./support/forms.js";
import * as on from "./support/web-posts.js";
import { checkPage, WebApp } from "./support/web.js";

const { button, link, heading, fromMenu, scoreIs, upvoteButton, MARKUP } = on;
const GONE = { state: "detached" };

describe("a question's page", () => {
  const app = WebApp.forSuite();
  const { act, ask, answer, comment, upvote } = on.actsAt(() => app.url);
  let asker, helper, admin;
  before(async () => {
    [asker, helper, admin] = await Promise.all([app.member(), app.member(), app.member("admin")]);
    await act(admin, "setWords", { words: ["forbidden"], rule: "REJECT" });
    await act(admin, "setWords", { words: ["doubtful"], rule: "HOLD" });
  });

  async function open(t, id, as) {
    const page = await app.open(t, `/questions/${id}`, { as });
    await page.getByText("viewing now").waitFor();
    return page;
  }
  async function writeComment(page, text) {
    await button(on.question(page), "Add a comment").click();
    await page.getByLabel("Your comment").fill(text);
    await page.keyboard.press("Control+Enter");
  }
  const confirm = (page, name) => button(page.getByRole("dialog"), name).click();

  test("a vote shows at once, and is taken back with a message if it fails", async (t) => {
    const page = await open(t, await ask(asker, "Votes"), helper);
    const post = on.question(page);
    const held = await on.intercept(page, "Vote");
    await upvoteButton(post).click();
    await scoreIs(post, 1);
    await (await held.route).abort();
    await scoreIs(post, 0);
    await page.getByRole("alert").getByText("The server cannot be reached.").waitFor();
    assert.equal(await upvoteButton(post).getAttribute("aria-pressed"), "false");

    await button(post, "Downvote").press("Enter");
    await scoreIs(post, -1);
  });

  test("a late reply to a vote does not replace a newer score", async (t) => {
    const id = await ask(asker, "Late replies");
    const answerId = await answer(asker, id, "An answer");
    const page = await open(t, id, helper);
    const post = on.question(page);
    const held = await on.intercept(page, "Vote");
    await upvoteButton(post).click();
    const route = await held.route;
    const response = await route.fetch();

    await upvote(admin, id);
    // Votes come in order, so once this one shows, the page has heard the two before it.
    await upvote(admin, answerId);
    await scoreIs(on.answer(page), 1);
    await route.fulfill({ response });
    await scoreIs(post, 2);
    assert.equal(await upvoteButton(post).getAttribute("aria-pressed"), "true");
  });

  test("a comment shows at once, and once only when its event beats its reply", async (t) => {
    const id = await ask(asker, "Comments");
    const answerId = await answer(asker, id, "An answer");
    const page = await open(t, id, helper);
    const held = await on.intercept(page, "PostComment");
    await writeComment(page, "Which *kind*?");
    await on.comment(page, "sending…").getByText("Which *kind*?").waitFor();

    const route = await held.route;
    const response = await route.fetch();
    await act(asker, "editPost", { postId: answerId, baseRevision: 1, body: "A later event" });
    await on.answer(page, "A later event").waitFor();
    assert.equal(await on.comment(page).count(), 1);
    await route.fulfill({ response });
    await on.comment(page).locator("em").waitFor();
    assert.equal(await on.comment(page).count(), 1);

    await button(on.comment(page), "Reply").click();
    await page.getByLabel(`Your reply to ${helper.username}`).fill("Any kind.");
    await button(page, "Post comment").click();
    await link(on.comment(page, "Any kind."), `replied to ${helper.username}`).waitFor();
  });

  test("a refused comment goes back into its form, and a retry posts it once", async (t) => {
    const id = await ask(asker, "Refusals");
    const page = await open(t, id, helper);
    await writeComment(page, "A forbidden word");
    await page.locator(".comments").getByRole("alert").waitFor();
    assert.equal(await on.comment(page).count(), 0);
    assert.equal(await page.getByLabel("Your comment").inputValue(), "A forbidden word");
    await page.locator(".comments textarea:focus").waitFor();

    const held = await on.intercept(page, "PostComment");
    await page.getByLabel("Your comment").fill("Its reply is lost");
    await button(page, "Post comment").click();
    await (await held.route).fetch();
    await (await held.route).abort();
    await page.getByText("The server cannot be reached.").waitFor();
    await button(page, "Post comment").click();
    await page.getByLabel("Your comment").waitFor(GONE);
    assert.equal(await on.comment(page).count(), 1);
    const { question } = await request(app.url, `{ question(id: "${id}") { commentCount } }`);
    assert.equal(question.commentCount, 1);
  });

  test("what happened during a break arrives once, and a draft stays", async (t) => {
    const id = await ask(asker, "Breaks");
    const [kept, dropped] = [await answer(helper, id, "Kept"), await answer(helper, id, "Dropped")];
    const page = await open(t, id, admin);
    await answer(helper, id, "Before");
    await on.answer(page, "Before").waitFor();
    await page.getByLabel("Your answer").fill("Half written");

    await on.restartBehindTheirBacks(app, async (elsewhere) => {
      await page.getByText("You are offline.").waitFor();
      await elsewhere.upvote(asker, kept);
      await elsewhere.act(helper, "deletePost", { postId: dropped });
      await elsewhere.act(helper, "editPost", { postId: kept, baseRevision: 1, body: "Edited" });
      await elsewhere.comment(asker, await elsewhere.answer(helper, id, "During"), "Thanks");
    });
    await answer(helper, id, "After");

    await on.answer(page, "After").waitFor();
    await scoreIs(on.answer(page, "Edited"), 1);
    assert.deepEqual(await on.answerTexts(page), ["Edited", "Before", "During", "After"]);
    assert.equal(await on.comment(on.answer(page, "During"), "Thanks").count(), 1);
    await heading(page, "4 answers").waitFor();
    assert.equal(await page.getByLabel("Your answer").inputValue(), "Half written");
    await page.getByText("You are offline.").waitFor(GONE);
  });

  test("it catches up after the browser has been offline, and after a failed load", async (t) => {
    const id = await ask(asker, "Tunnels");
    const page = await open(t, id);
    await page.context().setOffline(true);
    await page.getByText("You are offline.").waitFor();
    await upvote(helper, id);
    await answer(helper, id, "First");
    await answer(helper, id, "Second");
    await page.context().setOffline(false);
    await heading(page, "2 answers").waitFor();
    await scoreIs(on.question(page), 1);

    await page.context().setOffline(true);
    await link(page, "Newest").click();
    await page.getByText("This could not be loaded").waitFor();
    await page.context().setOffline(false);
    await on.answer(page).first().getByText("Second").waitFor();
    assert.deepEqual(await on.answerTexts(page), ["Second", "First"]);
    await page.getByText("This could not be loaded").waitFor(GONE);
  });

  test("a link reaches a comment beyond the first pages, and paging doubles nothing", async (t) => {
    const id = await ask(asker, "Long");
    const numbers = Array.from({ length: 22 }, (_, index) => index + 1);
    let answerId, commentId;
    for (const number of numbers) answerId = await answer(helper, id, `Answer ${number}`);
    for (const number of numbers) commentId = await comment(asker, answerId, `Remark ${number}`);

    const page = await app.open(t, `/posts/${commentId}`);
    await page.locator(".comment[data-linked]:focus", { hasText: "Remark 22" }).waitFor();
    assert.ok((await on.comment(page, "Remark 22").boundingBox()).y < page.viewportSize().height);

    await button(page, "Show more comments").click();
    await on.comment(page, "Remark 21").waitFor();
    assert.equal(await on.comment(page).count(), 22);
    await button(page, "Show more answers").click();
    await on.answer(page, "Answer 21").waitFor();
    const expected = numbers.map((number) => `Answer ${number}`);
    assert.deepEqual(await on.answerTexts(page), expected);

    await link(page, "Newest").click();
    await on.answer(page).first().getByText("Answer 22").waitFor();
    await page.getByText("viewing now").waitFor();
    await answer(helper, id, "Latest");
    await on.answer(page).first().getByText("Latest").waitFor();
  });

  test("an edit, an acceptance and a mark leave the loaded pages in place", async (t) => {
    const id = await ask(asker, "Pages");
    let answerId;
    for (let n = 1; n <= 21; n++) answerId = await answer(helper, id, `Answer ${n}`);
    for (let n = 1; n <= 21; n++) await comment(asker, answerId, `Remark ${n}`);
    const page = await open(t, id, helper);
    await button(page, "Show more answers").click();
    await button(page, "Show more comments").click();
    await on.comment(page, "Remark 21").waitFor();
    const loaded = async () => [await on.answer(page).count(), await on.comment(page).count()];

    await act(helper, "editPost", { postId: answerId, baseRevision: 1, body: "Reworded" });
    const last = on.answer(page, "Reworded");
    await last.waitFor();
    assert.deepEqual(await loaded(), [21, 21]);

    await act(asker, "acceptAnswer", { answerId });
    await last.getByText("Accepted", { exact: true }).waitFor();
    assert.deepEqual(await loaded(), [21, 21]);

    await last
      .getByRole("button", { name: /^More for this/ })
      .first()
      .click();
    const edit = button(last.locator(".menu:popover-open"), "Edit");
    await edit.waitFor();
    await act(admin, "markQuestion", { questionId: id, isLocked: true });
    await page.getByText("This thread is locked.").waitFor();
    await edit.waitFor(GONE);
    assert.deepEqual(await loaded(), [21, 21]);
  });

  test("an author edits, sees the history, deletes and restores", async (t) => {
    const id = await ask(asker, "Old title", { body: "Steep for two minutes.", tags: ["tea"] });
    const [page, watcher] = [await open(t, id, asker), await open(t, id)];
    await fromMenu(on.question(page), "Edit");
    await page.getByLabel("Title").fill("New title");
    await page.getByLabel("Text").fill("Steep for three minutes.");
    await act(asker, "editPost", { postId: id, baseRevision: 1, tags: ["green-tea"] });
    await button(page, "Go on with mine").click();
    await button(page, "Save").click();
    await heading(watcher, "New title").waitFor();

    await link(watcher, "edited").click();
    await watcher.locator("ins", { hasText: "three" }).waitFor();
    await watcher.locator("del", { hasText: "two" }).waitFor();
    await checkBothWidths(watcher, "history");
    await link(watcher, "New title").click();
    await watcher.getByText("2 viewing now").waitFor();

    await fromMenu(on.question(page), "Delete");
    await confirm(page, "Delete");
    await heading(watcher, "Page not found").waitFor();
    await page.getByText("Its author deleted this.").waitFor();
    await button(page, "Restore").click();
    await on.question(page).getByText("three minutes").waitFor();
  });

  test("a member follows, bookmarks and reports, and a visitor is asked to sign in", async (t) => {
    const id = await ask(asker, "Acts");
    const page = await open(t, id, helper);
    await button(page, "Follow").click();
    await button(page, "Bookmark").click();
    await fromMenu(on.question(page), "Report");
    await page.getByLabel("It is spam").check();
    await checkPage(page, "report");
    await confirm(page, "Report");
    await page.getByText("A moderator will look at it.").waitFor();
    await page.reload();
    await button(page, "Following").waitFor();
    await button(page, "Bookmarked").waitFor();
    const { staff } = await request(
      app.url,
      "{ staff { cases { nodes { post { postId } } } } }",
      admin,
    );
    assert.ok(staff.cases.nodes.some(({ post }) => post.postId === id));

    const visitor = await open(t, id);
    await upvoteButton(on.question(visitor)).click();
    await visitor.waitForURL(`/account/sign-in?next=%2Fquestions%2F${id}`);
    await visitor.goto("/questions/no-such-id");
    await heading(visitor, "Page not found").waitFor();
  });

  test("a moderator's marks and hiding reach a reader at once", async (t) => {
    await ask(asker, "Storing oolong");
    const id = await ask(asker, "Storing oolong again");
    const answerId = await answer(helper, id, "Buy my tins");
    const [staff, reader] = [await open(t, id, admin), await open(t, id, helper)];

    await fromMenu(on.question(staff), "Pin");
    await reader.getByText("Pinned", { exact: true }).waitFor();
    await fromMenu(on.question(staff), "Lock");
    await reader.getByText("This thread is locked.").waitFor();
    assert.equal(await button(reader, "Add a comment").count(), 0);
    await fromMenu(on.question(staff), "Unlock");
    await reader.getByLabel("Your answer").waitFor();

    const similar = `{ similarQuestions(title: "oolong") { id } }`;
    while ((await request(app.url, similar)).similarQuestions.length < 2);
    await fromMenu(on.question(staff), "Close as a duplicate");
    await staff.getByRole("radio", { name: "Storing oolong" }).check();
    await confirm(staff, "Close the question");
    await link(reader.locator(".notice"), "Storing oolong").waitFor();
    await reader.getByLabel("Your answer").waitFor(GONE);

    await fromMenu(on.answer(staff), "Hide");
    await staff.getByLabel("Reason").fill("Advertising");
    await confirm(staff, "Hide");
    await on.answer(reader).waitFor(GONE);
    await staff.goto(`/posts/${answerId}`);
    await staff.getByText("A moderator hid this. Reason: Advertising").waitFor();
    await checkBothWidths(staff, "hidden-post");
    await button(staff, "Restore").click();
    for (const page of [staff, reader]) await on.answer(page, "Buy my tins").waitFor();
  });

  test("a held answer is not shown, and its author is told", async (t) => {
    const page = await open(t, await ask(asker, "Holds"), helper);
    await page.getByLabel("Your answer").fill("A doubtful claim");
    await button(page, "Post your answer").click();
    await page.getByText("Your post waits for a moderator.").waitFor();
    assert.equal(await on.answer(page).count(), 0);
  });

  test("script stays text, and wide content stays inside the page", async (t) => {
    const joker = await app.member();
    await act(joker, "updateProfile", { displayName: MARKUP });
    const wide = "w".repeat(150);
    const body = `${MARKUP} [x](javascript:alert(3)) ${wide}\n\n    ${wide}\n\n|a|\n|-|\n|${wide}|`;
    const id = await ask(joker, `</title>${MARKUP}`, { body, tags: ["t".repeat(35)] });
    const answerId = await answer(joker, id, body);
    await comment(joker, await comment(joker, answerId, body), "A reply");
    await act(joker, "acceptAnswer", { answerId });
    await upvote(helper, answerId);

    const page = await open(t, id, helper);
    await heading(page, `</title>${MARKUP}`).waitFor();
    assert.equal(await page.title(), `</title>${MARKUP} · wenda`);
    assert.equal(await page.locator(".user-link", { hasText: MARKUP }).count(), 4);
    assert.equal(await page.locator(".prose", { hasText: "<script>alert(2)" }).count(), 3);
    await on.assertNoInjection(page);
    await checkBothWidths(page, "question");

    await fromMenu(on.question(page), "History");
    await page.locator(".version .plain-text", { hasText: MARKUP }).waitFor();
    await on.assertNoInjection(page);
  });

  test("an imported post shows its source, author and licence", async (t) => {
    const dump = await mkdtemp(join(tmpdir(), "wenda-dump-"));
    t.after(() => rm(dump, { recursive: true }));
    const date = `CreationDate="2020-01-02T03:04:05.000"`;
    await writeFile(
      join(dump, "Users.xml"),
      `<users>\n<row Id="7" Reputation="1" ${date} DisplayName="Sample author" />\n</users>`,
    );
    await writeFile(
      join(dump, "Posts.xml"),
      `<posts>\n<row Id="3" PostTypeId="1" ${date} Score="0" Title="Imported" Body="Text"
        OwnerUserId="7" ContentLicense="CC BY-SA 4.0" />\n</posts>`,
    );
    await app.site.run("import", "stackexchange", dump, "--site", "tea.example.com");
    const { questions } = await request(
      app.url,
      "{ questions(first: 100) { nodes { id title } } }",
    );

    const page = await open(t, questions.nodes.find(({ title }) => title === "Imported").id);
    const target = (name) => link(page.locator(".credit"), name).getAttribute("href");
    assert.match(await target("From tea.example.com"), /^https:\/\/tea\.example\.com\/\w+\/3$/);
    assert.equal(await target("Sample author"), "https://tea.example.com/users/7");
    assert.equal(await target("CC BY-SA 4.0"), "https://creativecommons.org/licenses/by-sa/4.0/");

    // Other sources may name less.
    let unknown;
    await page.route("**/graphql", async (route) => {
      const reply = await (await route.fetch()).text();
      const json = JSON.parse(reply, (key, value) => (unknown.includes(key) ? null : value));
      await route.fulfill({ json });
    });
    async function creditWithout(...fields) {
      unknown = fields;
      await page.reload();
      await page.locator(".credit").waitFor();
      return page.locator(".credit bdi").allInnerTexts();
    }
    assert.deepEqual(await creditWithout("license"), ["From tea.example.com", "Sample author"]);
    assert.deepEqual(await creditWithout("license", "sourceUrl", "authorName", "authorUrl"), [
      "Imported",
    ]);
  });
});
