// A public URL with a path, in Chromium, over TLS, behind nginx.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";

import { launchChromium, watchPage } from "../support/browser.js";
import { mailServer } from "../support/couriers.js";
import { follow, press, submit } from "../support/forms.js";
import { editorText, graphiqlIsReady, run } from "../support/graphiql.js";
import { answer, heading } from "../support/web-posts.js";
import { settled } from "../support/web.js";
import { startProxy } from "./nginx.js";
import { freePort, Rig } from "./rig.js";

const TITLE = "Does it work under a path?";

async function pasteImage(area) {
  const canvas = new globalThis.OffscreenCanvas(40, 30);
  canvas.getContext("2d").fillRect(0, 0, 20, 20);
  const clipboardData = new globalThis.DataTransfer();
  clipboardData.items.add(new File([await canvas.convertToBlob()], "image.png", { type: "image/png" }));
  area.dispatchEvent(new globalThis.ClipboardEvent("paste", { clipboardData, bubbles: true }));
}

test("a site at https://host/forum/ works, and asks for nothing outside that path", async (t) => {
  const [rig, securePort, mail, browser] = [new Rig(t), await freePort(), await mailServer(), await launchChromium()];
  t.after(() => Promise.all([mail.close(), browser.close()]));
  const home = `https://127.0.0.1:${securePort}/forum/`;
  const node = await rig.node({ WENDA_PUBLIC_URL: home, WENDA_LIFTING: "on", ...mail.settings });
  await startProxy(rig, [node], { path: "/forum/", securePort });

  const [strays, problems] = [[], []];
  async function open(url) {
    const page = await browser.newPage({ ignoreHTTPSErrors: true, locale: "en-US" });
    problems.push(await watchPage(page, home));
    page.on("response", (response) => response.status() >= 400 && strays.push(response.url()));
    await page.goto(url);
    return page;
  }
  const page = await open(home);
  let questionId;
  const linksOutside = () => page.locator("a[href^='/']:not([href^='/forum'])").count();

  await t.test("signing up, and the mailed link", async () => {
    await settled(page);
    assert.equal(await linksOutside(), 0);
    await follow(page.getByRole("banner"), "Sign up");
    await submit(page.getByRole("main"), { Username: "ann", "E-mail address": "ann@example.com", Password: randomBytes(12).toString("hex") }, "Sign up");
    await page.getByText("You are signed in as ann.").waitFor();
    assert.equal(page.url(), home);
    const [{ name, secure }] = await page.context().cookies();
    assert.ok(secure && /^__Host-wenda_session_\w+$/.test(name), name);
    await page.goto(await mail.nextLink());
    await press(page, "Confirm");
    await page.getByText("No mail?").waitFor({ state: "detached" });
  });

  await t.test("asking with an image, which a visitor then sees answered live", async () => {
    await page.goto(`${home}ask`);
    await page.getByLabel("Title").fill(TITLE);
    await page.getByLabel("Details").evaluate(pasteImage);
    await page.waitForFunction(() => globalThis.document.querySelector("textarea").value.includes("/uploads/"));
    await press(page, "Post your question");
    await heading(page, TITLE).waitFor();
    assert.ok(page.url().startsWith(`${home}questions/`));
    questionId = page.url().split("/").at(-1);
    assert.equal(await linksOutside(), 0);

    const visitor = await open(page.url());
    const image = visitor.getByRole("img", { name: "Image" });
    assert.equal(await image.evaluate((it) => it.decode().then(() => it.naturalWidth)), 40);
    await visitor.getByText("2 viewing now").waitFor();
    await submit(page, { "Your answer": "It does." }, "Post your answer");
    await answer(visitor, "It does.").waitFor();
    assert.ok((await (await page.request.get(`${home}sitemaps/0.xml`)).text()).includes(`<loc>${visitor.url()}</loc>`));
  });

  await t.test("a video that is larger than nginx lets other bodies be", async () => {
    const reply = await page.request.post(`${home}lifting/videos`, { data: Buffer.alloc(33 << 20) });
    assert.equal((await reply.json()).errors[0].extensions.code, "BAD_USER_INPUT");
  });

  await t.test("signing out, and GraphiQL", async () => {
    await press(page, "Your menu");
    await press(page, "Sign out");
    await page.getByRole("banner").getByRole("link", { name: "Sign up" }).waitFor();
    assert.equal(page.url(), home);
    await page.locator("footer a[href$=playground]").click();
    await graphiqlIsReady(page);
    await editorText(page, "operation.graphql", "{ questions { nodes { title } } }");
    assert.deepEqual((await run(page)).data.questions.nodes, [{ title: TITLE }]);
    await editorText(page, "operation.graphql", `subscription { viewerCount(questionId: "${questionId}") }`);
    await run(page);
    await page.getByRole("region", { name: "Live events" }).getByRole("listitem").first().waitFor();
  });

  assert.deepEqual([...strays, ...problems.flat()], []);
});
