// The reader keeps their place through Back and a reload, and comes back to the present.

import assert from "node:assert/strict";
import { before, describe, test } from "node:test";

import { submit } from "./support/forms.js";
import * as on from "./support/web-posts.js";
import { WebApp } from "./support/web.js";

const { button, heading, link } = on;
const GONE = { state: "detached" };

const numbered = (word, count) => Array.from({ length: count }, (_, n) => `${word} ${n + 1}.`);

/** Scrolls until the element is 100 pixels below the top of the window. */
const scrollTo = (locator) =>
  locator.evaluate(async (element) => {
    const scrolled = new Promise((it) => globalThis.addEventListener("scroll", it, { once: true }));
    globalThis.scrollBy(0, element.getBoundingClientRect().top - 100);
    await scrolled;
  });

/** Waits until the element is where `scrollTo` puts it. */
async function isInPlace(locator) {
  const isThere = (element) => Math.abs(element.getBoundingClientRect().top - 100) < 2;
  await locator.page().waitForFunction(isThere, await locator.elementHandle());
}

async function leave(page) {
  // In Firefox, Playwright's own click first scrolls the page.
  const { x, y, width, height } = await link(page.getByRole("banner"), "Leaders").boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.locator("h1", { hasText: "Leader" }).waitFor();
}

describe("a reader's place", () => {
  const app = WebApp.forSuite();
  const { act, ask, answer, comment, upvote } = on.actsAt(() => app.url);
  let asker, helper;
  before(async () => {
    [asker, helper] = await Promise.all([app.member(), app.member()]);
  });

  async function longThread(count) {
    const id = await ask(asker, "A long thread");
    const answerIds = [];
    for (const text of numbered("Answer", count)) answerIds.push(await answer(helper, id, text));
    return { id, answerIds };
  }
  async function showMore(page, last) {
    await button(page, "Show more answers").click();
    await on.answer(page, last).waitFor();
  }

  test("is where they scrolled to, and not at the answer that they were linked to", async (t) => {
    const { id, answerIds } = await longThread(15);
    const page = await app.open(t, `/questions/${id}#${answerIds[2]}`);
    await page.locator("[data-linked]:focus").waitFor();
    const reading = on.answer(page, "Answer 10.");
    await scrollTo(reading);

    await leave(page);
    await page.goBack();
    await page.getByText("viewing now").waitFor();
    await isInPlace(reading);
    await page.reload();
    await page.getByText("viewing now").waitFor();
    await isInPlace(reading);

    await page.goto("/tags");
    await page.goto(`/questions/${id}#${answerIds[2]}`);
    await page.locator("[data-linked]:focus").waitFor();
  });

  test("in a long thread keeps its pages, with all that has happened since", async (t) => {
    const { id, answerIds } = await longThread(45);
    for (const text of numbered("Remark", 22)) await comment(asker, answerIds[0], text);
    const page = await app.open(t, `/questions/${id}`);
    await button(page, "Show more comments").click();
    await on.comment(page, "Remark 22.").waitFor();
    await showMore(page, "Answer 40.");
    await showMore(page, "Answer 45.");
    const reading = on.answer(page, "Answer 42.");
    await scrollTo(reading);

    await leave(page);
    await act(helper, "deletePost", { postId: answerIds[29] });
    await answer(helper, id, "Answer 46.");
    await upvote(asker, answerIds[0]);
    await page.goBack();
    const expected = numbered("Answer", 46).filter((text) => text !== "Answer 30.");
    async function isAllThere() {
      await on.answer(page, "Answer 46.").waitFor();
      await on.comment(page, "Remark 22.").waitFor();
      await on.scoreIs(on.answer(page, "Answer 1."), 1);
      assert.deepEqual(await on.answerTexts(page), expected);
      await isInPlace(reading);
    }
    await isAllThere();

    await page.reload();
    await isAllThere();
  });

  test("in one order of the answers catches up after a visit to another", async (t) => {
    const { id } = await longThread(2);
    const page = await app.open(t, `/questions/${id}`);
    await on.answer(page, "Answer 2.").waitFor();
    await leave(page);
    await answer(helper, id, "Answer 3.");
    await link(page, "Questions").click();
    const held = await on.intercept(page, "Thread");
    await page.locator(`a[href="/questions/${id}"]`).click();
    await link(page, "Newest").last().click();
    await (await held.route).abort();
    await on.answer(page).first().getByText("Answer 3.").waitFor();

    await page.goBack();
    await on.answer(page).last().getByText("Answer 3.").waitFor();
    assert.deepEqual(await on.answerTexts(page), numbered("Answer", 3));
  });

  test("the answer that they just posted stays while earlier ones load", async (t) => {
    const { id } = await longThread(45);
    const page = await app.open(t, `/questions/${id}`, { as: asker });
    await submit(page, { "Your answer": "Mine." }, "Post your answer");
    await on.answer(page, "Mine.").waitFor();
    await showMore(page, "Answer 40.");
    assert.deepEqual(await on.answerTexts(page), [...numbered("Answer", 40), "Mine."]);
    await showMore(page, "Answer 45.");
    assert.deepEqual(await on.answerTexts(page), [...numbered("Answer", 45), "Mine."]);
  });

  test("in a list survives a reload, though new questions have pushed it down", async (t) => {
    for (const title of numbered("Topic", 35)) await ask(asker, title, { tags: ["topics"] });
    const page = await app.open(t, "/tags/topics");
    await button(page, "Show more").click();
    const reading = link(page, "Topic 12.");
    await scrollTo(reading);
    for (const title of numbered("Later", 3)) await ask(asker, title, { tags: ["topics"] });

    await page.reload();
    await link(page, "Later 3.").waitFor();
    await isInPlace(reading);
  });

  test("Back shows the timeline without a member who was unfollowed or blocked", async (t) => {
    const [reader, dull, rude, kept] = await Promise.all([1, 2, 3, 4].map(() => app.member()));
    for (const author of [kept, dull, rude]) {
      await act(reader, "follow", { subjectId: author.id });
      await ask(author, `From ${author.username}`);
    }
    const page = await app.open(t, "/?tab=timeline", { as: reader });
    const shown = () => page.locator(".timeline-entry h2").allInnerTexts();
    async function visit({ username }, change) {
      await link(page, username).click();
      await heading(page, username).waitFor();
      await change();
      await page.goBack();
      await link(page, `From ${kept.username}`).waitFor();
    }

    await visit(dull, async () => {
      const replied = page.waitForResponse((it) => it.request().postData()?.includes('"Unfollow"'));
      await button(page, "Following").click();
      await replied;
    });
    assert.deepEqual(await shown(), [`From ${rude.username}`, `From ${kept.username}`]);

    await visit(rude, async () => {
      await page.getByRole("main").getByRole("button", { name: /^More/ }).click();
      await button(page, "Block").click();
      await button(page.getByRole("dialog"), "Block").click();
      await page.getByRole("dialog").waitFor(GONE);
    });
    assert.deepEqual(await shown(), [`From ${kept.username}`]);
  });
});
