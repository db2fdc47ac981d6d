// The web app's profiles and leaderboard.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { ask, request, upvote } from "./support/api.js";
import { checkBothWidths, follow, news, press, problem } from "./support/forms.js";
import { EVENT_DEADLINE } from "./support/settings.js";
import { actsAt, MARKUP } from "./support/web-posts.js";
import { PHONE, WebApp } from "./support/web.js";

const rows = (page) => page.locator("main .list > li");
const openTab = (page, name) => follow(page.getByRole("navigation", { name: "Activity" }), name);

function helpers(app) {
  const { act, answer } = actsAt(() => app.url);
  return {
    act,
    answer,
    /** With the path of their profile. */
    async member(profile = {}, role) {
      const member = await app.member(role);
      await act(member, "updateProfile", profile);
      return { ...member, path: `/users/${member.username}` };
    },
  };
}

describe("a profile", () => {
  const app = WebApp.forSuite();
  const { act, answer, member } = helpers(app);

  test("lists posts and reputation, with markup as text", async (t) => {
    const author = await member({ displayName: MARKUP, bio: `${MARKUP}\n${"w".repeat(200)}` });
    const voter = await member();
    const input = { title: MARKUP, body: `\`${MARKUP}\`` };
    const { question } = await act(author, "askQuestion", input, "question { id }");
    const answerId = await answer(author, question.id, `**Bold** and \`${MARKUP}\``);
    await upvote(app.url, voter, answerId);
    await act(voter, "vote", { subjectId: question.id, direction: "DOWN" });

    const page = await app.open(t, `${author.path}?tab=bookmarks`);
    await page.getByRole("heading", { name: MARKUP, level: 1 }).waitFor();
    await rows(page).getByRole("heading", { name: MARKUP }).waitFor();
    assert.equal(await page.getByRole("link", { name: "Bookmarks" }).count(), 0);
    assert.deepEqual(await page.getByRole("definition").allInnerTexts(), ["9", "1", "0"]);
    await checkBothWidths(page, "profile");

    await openTab(page, "Answers");
    await rows(page).getByText(`Bold and ${MARKUP}`).waitFor();
    await checkBothWidths(page, "profile-answers");
    await openTab(page, "Reputation");
    await rows(page).getByText("Upvoted").waitFor();
    assert.deepEqual(await page.locator(".points").allInnerTexts(), ["−2", "+10"]);
    await checkBothWidths(page, "profile-reputation");

    await page.goBack();
    await rows(page).getByText("Bold and").waitFor();
    assert.equal(await page.locator("img[src=x]").count(), 0);
    await press(page, "Follow");
    await page.waitForURL(/\/account\/sign-in\?next=%2Fusers/);
  });

  test("pages a long list with nothing doubled", async (t) => {
    const author = await member();
    const questionId = await ask(app.url, author);
    const bodies = Array.from({ length: 23 }, (_, index) => `Answer number ${index}`);
    for (const body of bodies) await answer(author, questionId, body);
    const page = await app.open(t, `${author.path}?tab=answers`);
    await press(page, "Show more");
    await rows(page).nth(20).waitFor();
    const shown = await page.locator(".excerpt").allInnerTexts();
    assert.deepEqual(shown, bodies.reverse());
  });

  test("following shows at once, and is taken back if it fails", async (t) => {
    const [fan, idol, shared] = [await member(), await member(), await member()];
    for (const follower of [fan, idol]) await act(follower, "follow", { subjectId: shared.id });
    const page = await app.open(t, `${idol.path}?tab=followers`, { as: fan });
    await page.getByText("No followers yet").waitFor();
    await press(page, "Follow");
    await rows(page).getByRole("link", { name: fan.username }).waitFor();
    await checkBothWidths(page, "profile-followers");

    await page.route(app.url, (route) => route.abort());
    await press(page, "Following");
    await problem(page, "The server cannot be reached.");
    await page.unroute(app.url);
    await rows(page).getByRole("link", { name: fan.username }).waitFor();

    await openTab(page, "Follows");
    await follow(page, "You both follow");
    await rows(page).getByRole("link", { name: shared.username }).click();
    await page.getByRole("heading", { name: shared.username }).waitFor();
    await follow(page, "Message");
    await page.waitForURL(`/messages/with/${shared.id}`);
  });

  test("a block ends the follow and the messages, and is lifted in the settings", async (t) => {
    const [viewer, pest] = [await member(), await member({ displayName: MARKUP })];
    await act(viewer, "follow", { subjectId: pest.id });
    const page = await app.open(t, pest.path, { as: viewer });
    await press(page, "More about this member");
    assert.equal(await page.getByRole("link", { name: "Moderate" }).count(), 0);
    await press(page, "Block");
    await press(page.getByRole("dialog", { name: `Block ${MARKUP}?` }), "Block");
    await page.getByText("You have blocked this member.").waitFor();
    assert.equal(await page.getByRole("link", { name: "Message", exact: true }).count(), 0);
    assert.equal(await page.getByRole("definition").last().innerText(), "0");

    await page.goto("/settings/blocks");
    await rows(page).getByText(MARKUP).waitFor();
    await checkBothWidths(page, "settings-blocks");
    await press(page, "Unblock");
    await page.getByRole("button", { name: "Block", exact: true }).waitFor();
    await rows(page).getByRole("link").click();
    await page.getByRole("link", { name: "Message", exact: true }).waitFor();
  });

  test("its owner also finds their bookmarks, tags and followed questions", async (t) => {
    const [owner, other] = [await member(), await member()];
    const input = { title: "How cold is a lager served?", body: "In summer.", tags: ["lager"] };
    const { question } = await act(other, "askQuestion", input, "question { id tags { id } }");
    const parentId = await answer(other, question.id, "Cold.");
    const { comment } = await act(
      other,
      "postComment",
      { parentId, body: "Very." },
      "comment { id }",
    );
    for (const postId of [question.id, parentId, comment.id]) {
      await act(owner, "addBookmark", { postId });
    }
    for (const { id } of [question, ...question.tags])
      await act(owner, "follow", { subjectId: id });

    const page = await app.open(t, `${owner.path}?tab=bookmarks`, { as: owner });
    await rows(page).nth(2).waitFor();
    assert.deepEqual(await rows(page).locator("h2").allInnerTexts(), Array(3).fill(input.title));
    await checkBothWidths(page, "profile-bookmarks");
    await page.setViewportSize(PHONE);
    await page.reload();
    const tab = await page.getByRole("link", { name: "Bookmarks" }).boundingBox();
    assert.ok(tab.x >= 0 && tab.x + tab.width <= PHONE.width);
    await press(rows(page).filter({ hasText: "Very." }), "Remove the bookmark");
    await page.getByText("Very.").waitFor({ state: "detached" });

    await openTab(page, "Follows");
    const lists = page.getByRole("navigation", { name: "Follows" });
    await follow(lists, "Tags");
    await rows(page).getByRole("link", { name: "lager", exact: true }).waitFor();
    await follow(lists, "Questions");
    await rows(page).getByRole("link", { name: input.title }).waitFor();
  });

  test("its owner restores a deleted post, and reads why one was hidden", async (t) => {
    const [owner, moderator] = [await member(), await member({}, "moderator")];
    await act(owner, "deletePost", { postId: await ask(app.url, owner) });
    await act(moderator, "hidePost", { postId: await ask(app.url, owner), reason: MARKUP });

    const page = await app.open(t, `${owner.path}?tab=removed`, { as: owner });
    await press(page, "Restore");
    await news(page, "Your post is back.");
    await page.getByText("You have deleted nothing").waitFor();
    await follow(page, "Held or hidden");
    await rows(page).getByText(MARKUP).waitFor();
    await checkBothWidths(page, "profile-removed");
    await openTab(page, "Questions");
    await page.locator(".question-row").waitFor();
  });

  test("that nobody has is not found", async (t) => {
    const page = await app.open(t, "/users/nobody");
    await page.getByRole("heading", { name: "Page not found" }).waitFor();
  });
});

describe("the leaderboard", () => {
  const app = WebApp.forSuite();
  const { member } = helpers(app);

  test("starts empty, and gives equals one place", async (t) => {
    const page = await app.open(t, "/leaderboard?period=week");
    await page.getByText("Nobody has gained any yet").waitFor();

    const voter = await member();
    for (const [displayName, upvotes] of [
      [MARKUP, 2],
      ["w".repeat(64), 2],
      ["Third", 1],
    ]) {
      const author = await member({ displayName });
      for (let count = 0; count < upvotes; count += 1) {
        await upvote(app.url, voter, await ask(app.url, author));
      }
    }
    // Members are ranked in the background.
    const query = "{ leaderboard(period: ALL_TIME) { edges { points } } }";
    const deadline = AbortSignal.timeout(EVENT_DEADLINE.timeout);
    while ((await request(app.url, query)).leaderboard.edges[2]?.points !== 11) {
      await sleep(50, null, { signal: deadline });
    }
    await follow(page, "All time");
    await page.getByRole("link", { name: MARKUP }).waitFor();
    const column = (n) => page.locator(`tbody tr:nth-child(-n + 3) td:nth-child(${n})`);
    assert.deepEqual(await column(1).allInnerTexts(), ["1", "1", "3"]);
    assert.deepEqual(await column(3).allInnerTexts(), ["21", "21", "11"]);
    await checkBothWidths(page, "leaderboard");
  });
});
