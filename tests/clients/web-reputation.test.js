// Reputation in an open thread: it follows what happens, and nobody loses any unwarned.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { checkBothWidths } from "./support/forms.js";
import * as on from "./support/web-posts.js";
import { WebApp } from "./support/web.js";

const { button, fromMenu, reputationIs } = on;

describe("reputation in a thread", () => {
  const app = WebApp.forSuite();
  const { act, ask, answer, upvote } = on.actsAt(() => app.url);
  const pair = () => Promise.all([app.member(), app.member()]);

  async function open(t, id, as) {
    const page = await app.open(t, `/questions/${id}`, { as });
    await page.getByText("viewing now").waitFor();
    return page;
  }

  test("follows votes and acceptance, also those made during a break", async (t) => {
    const [[asker, helper], rival] = await Promise.all([pair(), app.member()]);
    const id = await ask(asker, "Points");
    const [first, second] = [await answer(helper, id, "First"), await answer(helper, id, "Second")];
    await answer(rival, id, "Third");
    const page = await open(t, id, asker);

    await on.upvoteButton(on.answer(page, "First")).click();
    await reputationIs(on.answer(page, "Second"), 11);
    await upvote(helper, id);
    await reputationIs(on.question(page), 11);
    await act(asker, "acceptAnswer", { answerId: second });
    await reputationIs(on.answer(page, "First"), 26);
    await button(on.answer(page, "Third"), "Accept").click();
    await reputationIs(on.answer(page, "Third"), 16);
    await reputationIs(on.answer(page, "First"), 11);

    await on.restartBehindTheirBacks(app, (elsewhere) => elsewhere.upvote(rival, first));
    await reputationIs(on.answer(page, "Second"), 21);
  });

  test("deleting or hiding an accepted answer first says what that costs", async (t) => {
    const [[asker, helper], moderator] = await Promise.all([pair(), app.member("moderator")]);
    const id = await ask(asker, "Second thoughts");
    await answer(helper, id, "Ordinary");
    await act(asker, "acceptAnswer", { answerId: await answer(helper, id, "Best") });
    const [page, staff] = [await open(t, id, helper), await open(t, id, moderator)];
    const dialog = page.getByRole("dialog");

    await fromMenu(on.answer(staff, "Best"), "Hide");
    await staff.getByText("its author loses 15 reputation while it is hidden").waitFor();
    await button(staff, "Cancel").click();

    await fromMenu(on.answer(page, "Ordinary"), "Delete");
    assert.doesNotMatch(await dialog.innerText(), /accepted|reputation/);
    await button(dialog, "Cancel").click();

    await reputationIs(on.answer(page, "Ordinary"), 16);
    await fromMenu(on.answer(page, "Best"), "Delete");
    await dialog.getByText("You will lose the 15 reputation that it earned.").waitFor();
    await checkBothWidths(page, "delete-accepted");
    await button(dialog, "Delete").click();
    for (const reader of [page, staff]) await reputationIs(on.answer(reader, "Ordinary"), 1);
  });

  test("an asker's own accepted answer earned nothing, so only the acceptance is at stake", async (t) => {
    const asker = await app.member();
    const id = await ask(asker, "Solved it myself");
    await act(asker, "acceptAnswer", { answerId: await answer(asker, id, "Like this") });
    const page = await open(t, id, asker);
    await fromMenu(on.answer(page), "Delete");
    const warning = await page.getByRole("dialog").innerText();
    assert.match(warning, /Restoring it does not make it accepted again/);
    assert.doesNotMatch(warning, /reputation/);
  });
});
