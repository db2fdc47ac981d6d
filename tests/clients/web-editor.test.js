// Writing a question in the web app.

import assert from "node:assert/strict";
import { before, describe, test } from "node:test";

import { request } from "./support/api.js";
import { checkBothWidths, news, problem, submit } from "./support/forms.js";
import {
  actsAt,
  assertNoInjection,
  button,
  heading,
  link,
  MARKUP,
  question,
} from "./support/web-posts.js";
import { checkPage, PHONE, WebApp } from "./support/web.js";

const body = (page) => page.getByLabel("Details");
const tagsBox = (page) => page.getByRole("combobox", { name: "Tags" });
const chosenTags = async (page) =>
  (await page.locator(".tags-input .tag").allInnerTexts()).map((text) => text.trim());
const preview = (page) => page.getByRole("region", { name: "Preview" });

/** Pastes a picture, or with `bytes` a file that only claims to be one. */
function paste(page, bytes) {
  return body(page).evaluate(async (area, bytes) => {
    const canvas = new globalThis.OffscreenCanvas(40, 30);
    canvas.getContext("2d").fillRect(0, 0, 20, 20);
    const clipboardData = new globalThis.DataTransfer();
    const content = bytes ?? (await canvas.convertToBlob());
    clipboardData.items.add(new File([content], "image.png", { type: "image/png" }));
    // Firefox's ClipboardEvent takes no files from a script.
    area.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  }, bytes);
}

describe("the editor", () => {
  const app = WebApp.forSuite();
  const { act, ask } = actsAt(() => app.url);
  let writer, other;
  before(async () => {
    [writer, other] = await Promise.all([app.member(), app.member()]);
    await act(other, "updateProfile", { username: "teapot", displayName: MARKUP });
    await ask(other, `Storing matcha ${MARKUP}`, { tags: ["storage", "stoneware"] });
    const similar = `{ similarQuestions(title: "matcha") { id } }`;
    while ((await request(app.url, similar)).similarQuestions.length === 0);
  });
  const open = (t, path = "/ask") => app.open(t, path, { as: writer });

  test("drafts outlast a session that ends by itself, and go on signing out", async (t) => {
    const member = await app.member();
    const page = await app.open(t, `/messages/${writer.username}`, { as: member });
    const stored = () =>
      page.evaluate(() => JSON.stringify([globalThis.localStorage, globalThis.sessionStorage]));
    await page.getByRole("textbox", { name: "Message" }).fill("Unsent message");
    await page.goto("/ask");
    await body(page).fill("Unsent question");

    await request(app.url, "mutation { logout { __typename } }", member);
    await page.waitForURL("**/account/sign-in?next=%2Fask");
    await submit(
      page.locator("main"),
      { "Username or e-mail address": member.username, Password: member.password },
      "Sign in",
    );
    assert.equal(await body(page).inputValue(), "Unsent question");
    assert.match(await stored(), /Unsent message/);

    await button(page, "Your menu").click();
    await button(page, "Sign out").click();
    await link(page.getByRole("banner"), "Sign up").waitFor();
    assert.doesNotMatch(await stored(), /Unsent/);
  });

  test("a draft survives a reload, is its member's alone, and goes once posted", async (t) => {
    const page = await open(t, "/ask?tag=tea");
    await page.getByLabel("Title").fill("Kept for later");
    await body(page).fill("Half a thought");
    await tagsBox(page).fill("Green Tea,");

    const signInAs = async ({ token }) => {
      await page.context().addCookies([{ name: "wenda_session", value: token, url: app.origin }]);
      await page.goto("/ask");
    };
    await signInAs(other);
    assert.equal(await body(page).inputValue(), "");
    await signInAs(writer);
    assert.equal(await body(page).inputValue(), "Half a thought");
    assert.deepEqual(await chosenTags(page), ["tea", "green-tea"]);

    await tagsBox(page).fill("unfinished");
    await button(page, "Post your question").click();
    await heading(page, "Kept for later").waitFor();
    const tags = await question(page).locator(".tag").allInnerTexts();
    assert.deepEqual(tags, ["tea", "green-tea", "unfinished"]);
    await link(page, "Ask a question").click();
    assert.equal(await body(page).inputValue(), "");
  });

  test("it offers similar questions, members and tags, by keyboard", async (t) => {
    const page = await open(t);
    await page.getByLabel("Title").fill("Does matcha keep?");
    await link(page, `Storing matcha ${MARKUP}`).waitFor();

    await body(page).pressSequentially("Ask @tea");
    await page.getByRole("option").filter({ hasText: MARKUP }).waitFor();
    await assertNoInjection(page);
    await checkPage(page, "ask-mention");
    await page.keyboard.press("Enter");
    assert.equal(await body(page).inputValue(), "Ask @teapot ");

    await tagsBox(page).pressSequentially("ston");
    await page.getByRole("option", { name: /^stoneware/ }).waitFor();
    await page.getByRole("option", { name: /^storage/ }).waitFor({ state: "detached" });
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await tagsBox(page).pressSequentially("stor");
    await page.getByRole("option", { name: /^storage/ }).click();
    await tagsBox(page).pressSequentially("new");
    await page.keyboard.press("Enter");
    assert.deepEqual(await chosenTags(page), ["stoneware", "storage", "new"]);
    await page.keyboard.press("Backspace");
    await button(page, "Remove stoneware").click();
    assert.deepEqual(await chosenTags(page), ["storage"]);
    await checkBothWidths(page, "ask");
  });

  test("the preview shows formatting and a pasted image, and script as text", async (t) => {
    const page = await open(t);
    await body(page).fill("strong");
    await body(page).selectText();
    await button(page, "Bold").click();
    await button(page, "Preview").click();
    await preview(page).locator("strong").waitFor();

    await body(page).fill(`See ${MARKUP}`);
    await preview(page).getByText("<script>alert(2)").waitFor();
    await assertNoInjection(page);

    await body(page).fill("Look:");
    await paste(page, "no picture");
    await page.getByRole("alert").getByText(/JPEG/).waitFor();
    await paste(page);
    const image = preview(page).getByRole("img", { name: "Image" });
    await image.waitFor({ state: "attached" });
    assert.equal(await image.evaluate((it) => it.decode().then(() => it.naturalWidth)), 40);
    assert.match(await body(page).inputValue(), /^Look:\n!\[Image\]\(http\S+\)\n$/);
  });

  test("a tag that holds script is refused beside its field, and nothing is lost", async (t) => {
    const page = await open(t);
    await page.getByLabel("Title").fill("Odd tags");
    await body(page).fill("Some text");
    await tagsBox(page).fill("<script>x</script>,");
    await button(page, "Post your question").click();
    await page.locator("[name=tags][aria-invalid=true]:focus").waitFor();
    await problem(page, "“<script>x</script>” cannot be a tag.");
    assert.deepEqual(await chosenTags(page), ["<script>x</script>"]);
    assert.equal(await body(page).inputValue(), "Some text");
    await assertNoInjection(page);
  });

  test("a sixth tag stays, and the member is asked to remove one", async (t) => {
    const page = await open(t);
    await tagsBox(page).fill("a,b,c,d,e,f,");
    await news(page, "A question has at most 5 tags. Remove 1.");
    await submit(page, { Title: "Six tags", Details: "Too many" }, "Post your question");
    await problem(page, "A question has at most 5 tags.");
    await button(page, "Remove a").click();
    await button(page, "Post your question").click();
    await heading(page, "Six tags").waitFor();
    assert.deepEqual(await question(page).locator(".tag").allInnerTexts(), [..."bcdef"]);
  });

  test("the first press on Post works when the last tag would wrap its field", async (t) => {
    const page = await app.open(t, "/ask", { as: writer, viewport: PHONE });
    await page.getByLabel("Title").fill("Wrapping tags");
    await body(page).fill("Some text");
    await tagsBox(page).fill("green-tea,a-last-tag-that-needs-its-own-line");
    await button(page, "Post your question").click();
    await question(page).getByText("a-last-tag-that-needs-its-own-line").waitFor();
  });

  test("Enter in the title goes on to the text, and a long title is not cut", async (t) => {
    const page = await open(t);
    await body(page).fill("Not ready");
    await page.getByLabel("Title").fill("Early");
    await page.keyboard.press("Enter");
    await page.locator("[name=body]:focus").waitFor();

    await page.getByLabel("Title").clear();
    await page.keyboard.insertText("x".repeat(210));
    await page.keyboard.press("Control+Enter");
    await problem(page, "A title has 2 to 200 characters.");
    assert.equal((await page.getByLabel("Title").inputValue()).length, 210);
  });

  /** Pastes a picture, and resolves to its upload's route, which is held back. */
  async function pasteSlowly(page) {
    let resolve;
    const route = new Promise((it) => (resolve = it));
    await page.route("**/uploads", (candidate) => resolve(candidate));
    await paste(page);
    return route;
  }

  test("a slow upload lands where it was pasted, and leaves the caret alone", async (t) => {
    const page = await open(t);
    await body(page).fill("Look:");
    const route = await pasteSlowly(page);
    await page.keyboard.type("It is hand!");
    await page.keyboard.press("ArrowLeft");
    await route.continue();
    await news(page, "Markdown works.");
    await page.keyboard.type("made");
    assert.match(await body(page).inputValue(), /^Look:\n!\[Image\]\(http\S+\)\nIt is handmade!$/);
  });

  test("an upload reaches a draft that was left, and says so if a reload broke it", async (t) => {
    const page = await open(t);
    await body(page).fill("Look:");
    const route = await pasteSlowly(page);
    await link(page.getByRole("banner"), "Tags").click();
    await heading(page, "Tags").waitFor();
    await route.continue();
    await page.goBack();
    await news(page, "Markdown works.");
    assert.match(await body(page).inputValue(), /^Look:\n!\[Image\]\(http\S+\)\n$/);

    await pasteSlowly(page);
    await page.reload();
    await news(page, "An upload was broken off.");
  });

  test("an image that is too large is called that", async (t) => {
    const page = await open(t);
    await body(page).evaluate((area) => {
      const dataTransfer = new globalThis.DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(22e6)], "a.png", { type: "image/png" }));
      area.dispatchEvent(new globalThis.DragEvent("drop", { dataTransfer, bubbles: true }));
    });
    await problem(page, "The image is larger than 20 MiB.");

    await (await pasteSlowly(page)).fulfill({ status: 413, body: "<h1>From a proxy</h1>" });
    await problem(page, "The image is too large for this site.");
    assert.equal(await body(page).inputValue(), "");
  });
});
