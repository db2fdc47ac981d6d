import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { checkBothWidths } from "./support/forms.js";
import { actsAt, link, question } from "./support/web-posts.js";
import { WebApp } from "./support/web.js";

describe("what members type", () => {
  const app = WebApp.forSuite();
  const { act, ask } = actsAt(() => app.url);

  test("a post shows its lines, maths and footnotes, and a mention leads to the member", async (t) => {
    const [ann, bob] = [await app.member(), await app.member()];
    const body = [
      `line one\nline two, @${bob.username}`,
      "茶很便宜[^1]。",
      String.raw`$$f(x)\,dx$$`,
      "492817. is the code",
      ...Array(40).fill("More."),
      "[^1]: 见价目表",
    ];
    const id = await ask(ann, "How much is tea?", { body: body.join("\n\n") });
    await act(bob, "updateProfile", { username: "renamed" });
    const page = await app.open(t, `/questions/${id}`);
    const post = question(page);
    assert.equal(await post.getByText("line one").innerText(), `line one\nline two, @${bob.username}`);
    assert.equal(await post.locator(".math").innerText(), body[2]);
    await checkBothWidths(page, "typed-text");

    await post.locator("sup a").click();
    const note = await post.getByText("见价目表").boundingBox();
    assert.ok(note.y > 0 && note.y < page.viewportSize().height);
    assert.equal(new URL(page.url()).hash, "");

    await link(post, `@${bob.username}`).click();
    await page.waitForURL("**/users/renamed");
  });

  test("a message reads as it was typed", async (t) => {
    const [ann, bob] = [await app.member(), await app.member()];
    const typed = ["492817.", "2*3*4 = 24", String.raw`C:\Users\_me\*.txt`, "if a:\n    __b__"];
    for (const body of typed) await act(ann, "sendMessage", { recipientId: bob.id, body });
    const page = await app.open(t, `/messages/${ann.username}`, { as: bob });
    await page.locator(".bubble").nth(3).waitFor();
    assert.deepEqual(await page.locator(".bubble").allInnerTexts(), typed);
  });
});
