// Moderation in the web app: that it does what was meant, and that members learn of it.

import assert from "node:assert/strict";
import { afterEach, before, describe, test } from "node:test";

import { request } from "./support/api.js";
import { notInFirefox } from "./support/browser.js";
import { checkBothWidths, follow, news, press, submit } from "./support/forms.js";
import { actsAt, button, fromMenu, link, question } from "./support/web-posts.js";
import { WebApp } from "./support/web.js";

const GONE = { state: "detached" };

describe("moderation in the web app", () => {
  const app = WebApp.forSuite();
  const { act, ask, answer } = actsAt(() => app.url);
  let admin, moderator;
  before(async () => {
    [admin, moderator] = [await app.member("admin"), await app.member("moderator")];
    await act(admin, "setWords", { words: ["hooch"], rule: "HOLD" });
  });

  async function waitingCases() {
    const query = "{ staff { cases { nodes { id post { title } } } } }";
    return (await request(app.url, query, admin)).staff.cases.nodes;
  }
  const keep = ({ id }) => act(admin, "settleCase", { caseId: id, verdict: "KEEP" });
  afterEach(async () => {
    for (const waiting of await waitingCases()) await keep(waiting);
  });

  const report = (subjectId) => act(admin, "report", { subjectId, reason: "ABUSE" });
  const caseOf = (page, hasText) => page.getByRole("article").filter({ hasText });
  async function giveReason(page, reason, name) {
    await submit(page.getByRole("dialog"), { Reason: reason }, name);
    await page.getByRole("dialog").waitFor(GONE);
  }

  const withClickCount = notInFirefox("Playwright cannot send a second click by itself");
  test("a double click on Approve settles one case", withClickCount, async (t) => {
    const author = await app.member();
    for (const name of ["First", "Second", "Third"]) await ask(author, `${name} hooch?`);
    const page = await app.open(t, "/staff", { as: moderator });
    await button(caseOf(page, "First hooch?"), "Approve").click();
    await caseOf(page, "First hooch?").waitFor(GONE);
    // The second click, however late, on the button that has taken the first one's place.
    await button(caseOf(page, "Second hooch?"), "Approve").click({ trial: true });
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    await button(caseOf(page, "Third hooch?"), "Approve").click();
    await caseOf(page, "Third hooch?").waitFor(GONE);
    const titles = (await waitingCases()).map(({ post }) => post.title);
    assert.deepEqual(titles, ["Second hooch?"]);
  });

  test("a case that a colleague's verdict has moved takes no click at once", async (t) => {
    const author = await app.member();
    for (const name of ["Upper", "Lower"]) await ask(author, `${name} hooch?`);
    const page = await app.open(t, "/staff", { as: moderator });
    const approve = button(caseOf(page, "Lower hooch?"), "Approve");
    await approve.click({ trial: true });
    await approve.evaluate((element) => {
      const note = () => (globalThis.wasDisabled ||= element.disabled);
      new globalThis.MutationObserver(note).observe(element, { attributes: true });
    });
    await keep((await waitingCases())[0]);
    await page.waitForFunction(() => globalThis.wasDisabled);
    await approve.click();
    await page.getByText("Nothing is waiting for review.").waitFor();
  });

  test("an author sees their question appear when it is approved, and is told", async (t) => {
    const author = await app.member();
    const id = await ask(author, "Is hooch safe?");
    const page = await app.open(t, `/questions/${id}`, { as: author });
    await page.getByText("This waits for a moderator.").waitFor();
    await act(moderator, "showPost", { postId: id });
    await question(page).waitFor();
    assert.equal(await page.getByText("This waits for a moderator.").count(), 0);

    await page.goto("/notifications");
    await page.getByText("A moderator approved your post").waitFor();
    await link(page, "Is hooch safe?").waitFor();
  });

  test("the queue shows what was reported, and a moderator hides that version", async (t) => {
    const author = await app.member();
    const id = await ask(author, "Which yeast?", { body: "You are all fools." });
    await report(id);
    await act(author, "editPost", { postId: id, baseRevision: 1, body: "You are all kind." });
    const page = await app.open(t, "/staff", { as: moderator });
    await page.getByText("You are all fools.").waitFor();
    await page.locator(".prose").getByText("You are all kind.").waitFor();
    await checkBothWidths(page, "staff-queue-edited");
    await press(page, "Hide this version");
    await giveReason(page, "An insult", "Hide this version");
    await page.getByText("A moderator hid this version.").waitFor();

    const visitor = await app.open(t, `/posts/${id}/history`);
    await visitor.getByText("A moderator hid this version.").waitFor();
    assert.doesNotMatch(await visitor.locator("main").innerText(), /fools/);
    const inbox = await app.open(t, "/notifications", { as: author });
    await inbox.getByText("Reason: An insult").waitFor();

    await page.goto(`/posts/${id}/history`);
    await checkBothWidths(page, "history-hidden");
    await press(page, "Show this version again");
    await button(page, "Hide this version").waitFor();
    await visitor.reload();
    await visitor.getByText("You are all fools.").waitFor();
  });

  test("a member is told why their profile was cleared and their username reset", async (t) => {
    const member = await app.member();
    await act(member, "updateProfile", { bio: "A rude bio" });
    await report(member.id);
    await act(member, "updateProfile", { bio: "A sly bio" });
    const inbox = await app.open(t, "/notifications", { as: member });
    const page = await app.open(t, "/staff", { as: moderator });
    await button(caseOf(page, "A rude bio"), "Clear profile").click();
    await giveReason(page, "Be kind", "Clear profile");
    await inbox.getByText("Reason: Be kind").waitFor();

    await page.goto(`/staff/members/${member.username}`);
    await press(page, "Reset username");
    await giveReason(page, "A slur", "Reset username");
    await page.waitForURL(/\/staff\/members\/user-\d+$/);
    await page.getByText("Reset a username").waitFor();
    await inbox.getByText("Reason: A slur").waitFor();
    await inbox.getByText(/You now sign in as user-\d+\./).waitFor();
    await checkBothWidths(inbox, "notifications-moderated");
  });

  test("a moderator is offered no act on what is their own", async (t) => {
    const id = await ask(moderator, "My own question?");
    await report(id);
    const page = await app.open(t, "/staff", { as: moderator });
    await page.getByText("another moderator must settle it").waitFor();
    assert.equal(await caseOf(page, "My own question?").getByRole("button").count(), 0);
    await follow(page, "My own question?");
    await button(question(page), "More for this question").click();
    await link(question(page), "History").waitFor();
    assert.equal(await button(page, "Lock").count(), 0);
  });

  test("words that are separated by commas are listed one by one", async (t) => {
    const page = await app.open(t, "/staff/words", { as: admin });
    await press(page, "Add words");
    await submit(page, { Words: "foo, scam, easy money\n代开，发票、" }, "Add");
    await news(page, "Listed 5 words.");
    for (const word of ["scam", "easy money", "发票"]) await button(page, `Remove ${word}`).waitFor();
  });

  test("an original is found by its address, and its duplicate opens when it goes", async (t) => {
    const author = await app.member();
    const original = await ask(author, "Cleaning a carboy");
    const duplicate = await ask(author, "Washing big bottles");
    const reply = await answer(author, original, "Soak it.");
    const page = await app.open(t, `/questions/${duplicate}`, { as: moderator });
    await fromMenu(question(page), "Close as a duplicate");
    const finder = page.getByLabel("Find the original");
    const choice = page.getByRole("radio", { name: "Cleaning a carboy" });
    await finder.fill(`${app.origin}/posts/${reply}`);
    await choice.waitFor();
    await finder.fill(`${app.origin}/questions/nonsense`);
    await choice.waitFor(GONE);
    await finder.fill(`${app.origin}/questions/${original}?order=NEWEST#${reply}`);
    await choice.check();
    await press(page, "Close the question");
    await page.getByText("This was asked before").waitFor();

    await act(author, "deletePost", { postId: original });
    await page.reload();
    await page.getByLabel("Your answer").waitFor();
    assert.equal(await page.getByText("This was asked before").count(), 0);
  });
});
