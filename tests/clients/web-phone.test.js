// The web app on a narrow phone.

/* global document, NodeFilter, Range */

import assert from "node:assert/strict";
import { before, describe, test } from "node:test";

import * as on from "./support/web-posts.js";
import { checkPage, DESKTOP, settled, WebApp } from "./support/web.js";

const NARROW = { width: 320, height: 640 };
const CONTROLS =
  "header.site-header :is(a, button, input), .button, .icon-button, .votes button, .tabs a";

/** Runs in the page. */
function wordsBrokenIn(headings) {
  return headings.flatMap((heading) => {
    const broken = [];
    const texts = document.createTreeWalker(heading, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/\w+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        if (range.getClientRects().length > 1) broken.push(word);
      }
    }
    return broken;
  });
}

/** Runs in the page. */
function tooSmall(controls) {
  return controls
    .filter((control) => {
      const { width, height } = control.getBoundingClientRect();
      return control.checkVisibility() && Math.min(width, height) < 43.5;
    })
    .map((control) => control.outerHTML.slice(0, 100));
}

describe("on a narrow phone", () => {
  const app = WebApp.forSuite({ WENDA_LIFTING: "on" });
  const { act, ask, answer, comment } = on.actsAt(() => app.url);
  let admin, other, id;
  before(async () => {
    [admin, other] = await Promise.all([app.member("admin"), app.member()]);
    await act(other, "updateProfile", { displayName: "Wolfeschlegelstein" });
    id = await ask(admin, "Is decaffeination harmful?", { tags: ["decaffeination"] });
    await comment(admin, await answer(other, id, "No."), "Thank you.");
  });

  test("headings keep their words whole, and controls are 44 pixels each way", async (t) => {
    const page = await app.open(t, "/", { as: admin, viewport: NARROW });
    const paths = [
      "/",
      `/questions/${id}`,
      "/tags/decaffeination",
      `/users/${other.username}`,
      "/leaderboard",
      "/notifications",
      "/messages",
      "/settings/notifications",
      "/staff/webhooks",
      "/lifting",
    ];
    const faults = [];
    for (const path of paths) {
      await page.goto(path);
      await settled(page);
      await page.evaluate(() => document.fonts.ready.then(() => {}));
      const broken = await page.locator("h1, h2").evaluateAll(wordsBrokenIn);
      const small = await page.locator(CONTROLS).evaluateAll(tooSmall);
      faults.push(...[...broken, ...small].map((fault) => `${path}: ${fault}`));
    }
    assert.deepEqual(faults, []);
  });

  test("a visitor's header has such controls too, also in Chinese", async (t) => {
    const page = await app.open(t, `/questions/${id}`, { viewport: NARROW, locale: "zh-CN" });
    await checkPage(page, "narrow-question");
    assert.deepEqual(await page.locator(CONTROLS).evaluateAll(tooSmall), []);
  });

  test("a toast leaves the message box clear, as it does on a desktop", async (t) => {
    const page = await app.open(t, `/users/${other.username}`, { as: admin, viewport: NARROW });
    const held = await on.intercept(page, "Follow");
    await on.button(page, "Follow").click();
    await on.link(page, "Message").click();
    const composer = page.locator(".composer");
    await composer.waitFor();
    await (await held.route).abort();

    for (const viewport of [NARROW, DESKTOP]) {
      await page.setViewportSize(viewport);
      const toast = await page.locator(".toast").boundingBox();
      assert.ok(toast.y >= 0 && toast.y + toast.height < (await composer.boundingBox()).y);
    }
  });
});
