import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { ask, register, upvote } from "./support/api.js";
import { launchChromium, openWatchedPage } from "./support/browser.js";
import { editorText, graphiqlIsReady, run } from "./support/graphiql.js";
import { Site } from "./support/site.js";

const EXAMPLES = ["Register", "Ask", "Subscribe", "RegisterVoter", "Vote"];
const EDITOR = ".graphiql-query-editor";
const TABS = ".graphiql-tab-button";

const livePanel = (page) => page.getByRole("region", { name: "Live events" });

async function newestEvent(page) {
  return JSON.parse(await livePanel(page).getByRole("listitem").first().innerText());
}

async function runTab(page, name) {
  await page.locator(TABS).getByText(name, { exact: true }).click();
  await page.locator(EDITOR, { hasText: new RegExp(`(mutation|subscription)\\s${name}\\b`) }).waitFor();
  return run(page);
}

async function runTyped(page, query, headers) {
  await editorText(page, "operation.graphql", query);
  await editorText(page, "headers.json", JSON.stringify(headers));
  return run(page);
}

describe("the playground in Chromium", () => {
  let site, url, browser;
  before(async () => {
    site = await Site.onSqlite();
    url = await site.startNode();
    browser = await launchChromium();
  });
  after(async () => {
    await browser?.close();
    await site?.close();
  });

  async function open(t) {
    const opened = await openWatchedPage(browser, new URL("/playground", url).href);
    t.after(() => opened.page.close());
    await graphiqlIsReady(opened.page);
    return opened;
  }

  for (const visitor of ["first", "second"]) {
    it(`takes a ${visitor} visitor through the examples to a live vote`, async (t) => {
      const { page, problems } = await open(t);
      assert.deepEqual(await page.locator(TABS).allInnerTexts(), EXAMPLES);

      const results = {};
      for (const name of EXAMPLES) {
        results[name] = await runTab(page, name);
        assert.equal(results[name].errors, undefined);
        for (const payload of Object.values(results[name].data ?? {})) {
          assert.deepEqual(payload.userErrors, []);
        }
      }

      const { id } = results.Ask.data.askQuestion.question;
      assert.deepEqual(await newestEvent(page), {
        data: { votesChanged: { id, score: 1, upvoteCount: 1, downvoteCount: 0 } },
      });
      assert.deepEqual(problems, []);
    });
  }

  it("prefers a typed Authorization header, on sockets too", async (t) => {
    const { page, problems } = await open(t);
    await runTab(page, "Register");
    const author = await register(url);
    const typed = { Authorization: `Bearer ${author.token}` };
    const whoAmI = "{ viewer { user { username } } }";

    assert.equal((await runTyped(page, whoAmI, typed)).data.viewer.user.username, author.username);
    assert.equal((await runTyped(page, whoAmI, { authorization: "" })).data.viewer, null);

    await runTyped(page, "subscription { notificationAdded { notification { kind } } }", typed);
    await upvote(url, await register(url), await ask(url, author));
    assert.equal((await newestEvent(page)).data.notificationAdded.notification.kind, "UPVOTE");

    const socketClosed = livePanel(page).getByText("is stopped").waitFor();
    await runTyped(page, "mutation { logout { __typename } }", typed);
    await socketClosed;
    assert.match((await newestEvent(page)).errors[0].message, /4403/);
    assert.notEqual((await runTyped(page, whoAmI, {})).data.viewer, null);
    assert.deepEqual(problems, []);
  });

  it("neither keeps nor sends the session cookie", async (t) => {
    const { page } = await open(t);
    await runTab(page, "Register");
    assert.deepEqual(await page.context().cookies(), []);

    const { token } = await register(url);
    await page.context().addCookies([{ name: "wenda_session", value: token, url: page.url() }]);
    assert.equal(
      (await runTyped(page, "{ viewer { id } }", { authorization: "" })).data.viewer,
      null,
    );
  });

  it("says what is wrong with a subscription that cannot start", async (t) => {
    const { page, problems } = await open(t);

    assert.match((await runTab(page, "Subscribe")).errors[0].message, /Run the Ask tab first/);
    const refused = await runTyped(page, "subscription { noSuchField }", {});
    assert.match(refused.errors[0].message, /noSuchField/);
    assert.deepEqual(problems, []);
  });

  it("opens on the first example again after a reload", async (t) => {
    const { page } = await open(t);
    await page.waitForFunction(() => globalThis.localStorage.getItem("graphiql:tabState"));

    await page.reload();

    await page.locator(EDITOR, { hasText: "Welcome to wenda" }).waitFor();
    assert.deepEqual(await page.locator(TABS).allInnerTexts(), EXAMPLES);
  });
});
