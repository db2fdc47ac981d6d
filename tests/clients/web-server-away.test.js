// Parts of the web app whose code has yet to be fetched when the server goes away.

import assert from "node:assert/strict";
import { before, describe, test } from "node:test";

import * as on from "./support/web-posts.js";
import { checkPage, WebApp } from "./support/web.js";

const { button, heading, link } = on;
const failure = (scope) => scope.getByRole("alert").getByText("This could not be loaded");

describe("code that is fetched on demand", () => {
  const app = WebApp.forSuite();
  const { ask } = on.actsAt(() => app.url);
  let asker, id;
  before(async () => {
    asker = await app.member();
    id = await ask(asker, "Away", { tags: ["tea"] });
  });

  async function openQuestion(t) {
    const page = await app.open(t, `/questions/${id}`, { as: asker });
    await page.getByText("viewing now").waitFor();
    return page;
  }

  test("waits for the server inside the app, and then shows without a reload", async (t) => {
    const [editor, browser] = [await openQuestion(t), await openQuestion(t)];
    let pageLoads = 0;
    for (const page of [editor, browser]) page.on("load", () => pageLoads++);

    await app.restart(async () => {
      for (const page of [editor, browser]) await page.getByText("You are offline.").waitFor();
      await on.fromMenu(on.question(editor), "Edit");
      await failure(on.question(editor)).waitFor();
      await heading(editor, "Away").waitFor();

      await link(browser, "Leaders").click();
      await failure(browser).waitFor();
      await link(browser, "Tags").click();
      await browser.waitForURL("/tags");
      await button(browser, "Try again").click();
      await failure(browser).waitFor();
    });

    assert.equal(await editor.getByLabel("Title").inputValue(), "Away");
    await heading(browser, "tea").waitFor();
    await link(browser, "Leaders").click();
    await browser.locator("h1", { hasText: "Leader" }).waitFor();
    assert.equal(pageLoads, 0);
  });

  test("is fetched by a reload after an upgrade has replaced its file", async (t) => {
    const page = await openQuestion(t);
    await page.route("**/TagsPage-*.js", (route) => route.fulfill({ status: 404 }));
    await link(page, "Tags").click();
    await page.getByText("the site may have been updated").waitFor();
    await link(page.getByRole("banner"), "Questions").waitFor();

    await page.unroute("**/TagsPage-*.js");
    await button(page, "Try again").click();
    await heading(page, "tea").waitFor();
    await checkPage(page, "tags-after-upgrade");
  });
});
