// Two members use the web app on different nodes of one site, and neither ever reloads.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { submit } from "./support/forms.js";
import { needs } from "./support/settings.js";
import { CLUSTER_VARIABLES } from "./support/site.js";
import * as on from "./support/web-posts.js";
import { WebApp } from "./support/web.js";

const { button, heading, link, reputationIs, scoreIs, upvoteButton } = on;
const TITLE = "How long does oolong keep?";

async function writeMessage(page, text) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await button(page, "Send").click();
}

const inChat = (page, text) => page.getByRole("log").getByText(text, { exact: true });

describe("two members on two PostgreSQL nodes", needs(...CLUSTER_VARIABLES), () => {
  const [first, second] = WebApp.twoNodesForSuite();

  test("see each other's acts as they happen", async (t) => {
    const helpingMember = await second.member();
    const asker = await first.open(t, "/ask", { as: await first.member() });
    const helper = await second.open(t, "/", { as: helpingMember });
    const onBoth = (step) => Promise.all([asker, helper].map(step));
    let pageLoads = 0;
    for (const page of [asker, helper]) page.on("load", () => pageLoads++);

    await t.test("asking", async () => {
      await helper.getByText("Nobody has asked anything yet").waitFor();
      await submit(asker, { Title: TITLE, Details: "It is in a tin." }, "Post your question");
      await heading(asker, TITLE).waitFor();
      await button(helper, "1 new question").click();
      await link(helper, TITLE).click();
      await onBoth((page) => page.getByText("2 viewing now").waitFor());
    });

    await t.test("answering and commenting", async () => {
      await submit(helper, { "Your answer": "About two years." }, "Post your answer");
      await link(asker, "Notifications, 1 unread").waitFor();
      await button(on.answer(asker, "two years"), "Add a comment").click();
      await submit(asker, { "Your comment": "Even when opened?" }, "Post comment");
      await on.comment(helper, "Even when opened?").waitFor();
      assert.deepEqual(await onBoth(on.answerTexts), [["About two years."], ["About two years."]]);
    });

    await t.test("voting and accepting", async () => {
      await upvoteButton(on.question(helper)).click();
      await scoreIs(on.question(asker), 1);
      await onBoth((page) => reputationIs(on.question(page), 11));
      await upvoteButton(on.answer(asker)).click();
      await scoreIs(on.answer(helper), 1);
      await button(on.answer(asker), "Accept").click();
      await on.answer(helper).getByText("Accepted").waitFor();
      await onBoth((page) => reputationIs(on.answer(page), 26));
    });

    await t.test("messaging", async () => {
      await link(on.answer(asker), helpingMember.username).click();
      await helper.getByText("1 viewing now").waitFor();
      await link(asker, "Message").click();
      await writeMessage(asker, "Thank you!");
      await link(helper, "Messages, 1 unread").click();
      await helper.getByRole("link", { name: /Thank you!/ }).click();
      await inChat(asker, "Read").waitFor();
      await writeMessage(helper, "You are welcome.");
      await inChat(asker, "You are welcome.").waitFor();
      await inChat(helper, "Read").waitFor();
    });

    assert.equal(pageLoads, 0);
  });
});
