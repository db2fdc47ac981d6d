// The web app's settings. Those of the phone and the provider are in web-account.test.js.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";

import { TOTP } from "otpauth";

import { accountOf, mailedLink } from "./support/accounts.js";
import { ask, attempt, mistakes, mutate, request, send } from "./support/api.js";
import { notInFirefox } from "./support/browser.js";
import { checkBothWidths, follow, news, press, problem, submit } from "./support/forms.js";
import { MARKUP } from "./support/web-posts.js";
import { WebApp } from "./support/web.js";

const NEW_PASSWORD = "saison kettle walrus ninety";

const operationOf = (request) => request.postDataJSON()?.operationName;

describe("settings", () => {
  const app = WebApp.forSuite();

  async function openSettings(t, section) {
    const member = await app.member();
    const page = await app.open(t, `/settings/${section}`, { as: member });
    const proof = { "Current password": member.password };
    return { member, page, proof, dialog: page.getByRole("dialog") };
  }

  const login = ({ username, password }) =>
    mutate(app.url, null, {
      field: "login",
      input: { login: username, password },
      selection: "token secondFactorTicket",
    });
  const isSignedIn = async ({ token }) =>
    Boolean((await send(app.url, "{ viewer { id } }", { token })).data?.viewer);

  async function download(page, within) {
    const [file] = await Promise.all([page.waitForEvent("download"), follow(within, "Download")]);
    return readFile(await file.path());
  }

  test("the profile is saved, and markup in it stays text", async (t) => {
    const { page } = await openSettings(t, "");
    await submit(page, { Username: (await app.member()).username }, "Save");
    await problem(page, "is taken");
    await submit(page, { Username: "李雷", "Display name": MARKUP, "About you": MARKUP }, "Save");
    await news(page, "Your profile is saved.");
    await checkBothWidths(page, "settings-profile");

    await follow(page, "View your profile");
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    await page.getByText("@李雷").waitFor();
    assert.equal(await page.locator("img[src=x]").count(), 0);
  });

  const withChooser = notInFirefox("Playwright cannot work the file chooser");
  test("a picture becomes the avatar, and deleting it brings the pattern back", withChooser, async (t) => {
    const { page, dialog } = await openSettings(t, "profile");
    const avatar = page.getByRole("button", { name: "Your menu" }).locator("img");
    const pattern = await avatar.getAttribute("src");
    const patternShown = avatar.and(page.locator(`[src="${pattern}"]`));
    async function choose(buffer) {
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        press(page, "Choose a picture"),
      ]);
      await chooser.setFiles({ name: "me.png", mimeType: "image/png", buffer });
    }

    await choose(Buffer.from("not a picture"));
    await problem(page, "JPEG");
    const picture = await page.locator(".brand img").screenshot();
    await choose(picture);
    await patternShown.waitFor({ state: "detached" });
    await press(page, "Use a pattern");
    await patternShown.waitFor();
    await follow(page, "Images");
    await press(page, "Delete the image");
    await press(dialog, "Delete");
    await page.getByText("You have uploaded no images").waitFor();

    await follow(page.getByRole("navigation", { name: "Settings" }), "Profile");
    await choose(picture);
    await patternShown.waitFor({ state: "detached" });
    await follow(page, "Images");
    await page.getByRole("img", { name: "The image of" }).waitFor();
    await checkBothWidths(page, "settings-uploads");
    await press(page, "Delete the image");
    await press(dialog, "Delete");
    await patternShown.waitFor();
    await page.getByText(/^0 KiB of/).waitFor();
  });

  test("a change of address can be called off, or confirmed", async (t) => {
    const { member, page, proof, dialog } = await openSettings(t, "account");
    async function changeTo(email) {
      await press(page, "Change address");
      await submit(dialog, { "New address": email, ...proof }, "Send the link");
      await page.getByText(`It becomes ${email}`).waitFor();
    }
    await changeTo("mistyped@example.org");
    await checkBothWidths(page, "settings-account");
    await press(page, "Keep the old address");
    await submit(dialog, proof, "Keep the old address");
    await page.getByText("It becomes").waitFor({ state: "detached" });

    const email = "moved@example.org";
    await changeTo(email);
    await page.goto(await mailedLink(app.site, { email }, "confirm-email"));
    await press(page, "Confirm");
    await news(page, "Your address is confirmed.");
    assert.equal((await accountOf(app.url, member)).email, email);
  });

  test("the password changes only with the old one", async (t) => {
    const { member, page, proof, dialog } = await openSettings(t, "account");
    await press(page, "Change password");
    await submit(dialog, { "New password": NEW_PASSWORD, "Current password": "a guess" }, "Save");
    await problem(page, "That is not your password.");
    await submit(dialog, proof, "Save");
    await news(page, "Your new password is saved.");
    await page
      .getByRole("button", { name: "Change password" })
      .and(page.locator(":focus"))
      .waitFor();
    assert.ok((await login({ ...member, password: NEW_PASSWORD })).token);
  });

  test("the second factor is turned on, gets new recovery codes, and is turned off", async (t) => {
    const { member, page, proof, dialog } = await openSettings(t, "account");
    const codesDialog = page.getByRole("dialog", { name: "Your recovery codes" });
    const shownCodes = async () => (await codesDialog.getByRole("code").innerText()).split("\n");
    await press(page, "Set up");
    await submit(dialog, proof, "Continue");
    const secret = await dialog.getByRole("code").innerText();
    await submit(dialog, { Code: "wrong" }, "Turn on");
    await problem(page, "code");
    await checkBothWidths(page, "settings-scan");
    await submit(dialog, { Code: new TOTP({ secret }).generate() }, "Turn on");
    const first = await shownCodes();
    assert.equal(first.length, 10);
    for (let presses = 0; presses < 3; presses += 1) await page.keyboard.press("Escape");
    assert.deepEqual(await shownCodes(), first);
    await checkBothWidths(page, "settings-recovery-codes");
    assert.equal(String(await download(page, dialog)), `${first.join("\n")}\n`);
    await press(dialog, "Done");
    assert.ok((await login(member)).secondFactorTicket);

    await press(page, "New recovery codes");
    await submit(dialog, { Code: first[0], ...proof }, "Continue");
    const second = await shownCodes();
    await press(dialog, "Done");
    await press(page, "Turn off");
    await submit(dialog, { Code: first[1], ...proof }, "Turn off");
    await problem(page, "That code is wrong");
    await submit(dialog, { Code: second[0] }, "Turn off");
    await news(page, "The second factor is off.");
    assert.ok((await login(member)).token);
  });

  test("a device that is signed out turns into a visitor's, still online", async (t) => {
    const member = await app.member();
    const other = await app.open(t, "/account/sign-in?next=/leaderboard", {
      userAgent: "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
    });
    const fields = { "Username or e-mail address": member.username, Password: member.password };
    await submit(other, fields, "Sign in");
    await news(other, "You are signed in");
    const third = await login(member);

    const page = await app.open(t, "/settings/sessions", { as: member });
    await page.getByText("This device").waitFor();
    await checkBothWidths(page, "settings-sessions");
    await press(page.getByRole("listitem").filter({ hasText: "Firefox · Linux" }), "Sign it out");
    await press(page.getByRole("dialog"), "Sign it out");
    await other.getByRole("link", { name: "Sign up" }).waitFor();
    await other.locator(".offline").waitFor({ state: "detached" });
    assert.equal(await isSignedIn(third), true);

    await press(page, "Sign out all others");
    await news(page, "All other devices are signed out.");
    assert.deepEqual([await isSignedIn(third), await isSignedIn(member)], [false, true]);
  });

  test("an API token is shown once, keeps to its scopes, and is revoked", async (t) => {
    const { page, proof, dialog } = await openSettings(t, "tokens");
    await page.getByText("You have no tokens").waitFor();
    await press(page, "New token");
    await dialog.getByLabel("Read as you").uncheck();
    await submit(dialog, { Name: MARKUP, ...proof }, "Make it");
    await problem(page, "Choose at least one scope.");
    await checkBothWidths(page, "settings-new-token");
    await dialog.getByLabel("Read as you").check();
    await press(dialog, "Make it");
    const bot = { token: await dialog.getByRole("code").innerText() };
    await press(dialog, "Done");
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    await checkBothWidths(page, "settings-tokens");
    assert.ok(!(await page.content()).includes(bot.token));

    assert.equal(await isSignedIn(bot), true);
    const input = { title: "May I write?", body: "I only read." };
    const { errors } = await attempt(app.url, bot.token, { field: "askQuestion", input });
    assert.equal(errors[0].extensions.code, "FORBIDDEN");
    await press(page, "Revoke");
    await press(dialog, "Revoke");
    await page.getByText("You have no tokens").waitFor();
    assert.equal(await isSignedIn(bot), false);
  });

  test("a kind of notification is turned off", async (t) => {
    const { member, page } = await openSettings(t, "notifications");
    await page.locator("[name=UPVOTE]").uncheck();
    await checkBothWidths(page, "settings-notifications");
    await press(page, "Save");
    await news(page, "saved");
    const query = "{ viewer { notificationGroups { kind isEnabled } } }";
    const { notificationGroups } = (await request(app.url, query, member)).viewer;
    assert.deepEqual(
      notificationGroups.filter(({ isEnabled }) => !isEnabled),
      [{ kind: "UPVOTE", isEnabled: false }],
    );
  });

  test("the export downloads", async (t) => {
    const { page, proof, dialog } = await openSettings(t, "data");
    await checkBothWidths(page, "settings-data");
    await press(page, "Export");
    await submit(dialog, proof, "Export");
    const archive = (await download(page, dialog)).toString("latin1");
    assert.match(archive, /^PK.*account\.json/s);
  });

  for (const [choice, left] of [
    ["Keep them", { author: null }],
    ["Delete them too", null],
  ]) {
    test(`the account is deleted, with "${choice}" for its posts`, async (t) => {
      const { member, page, proof, dialog } = await openSettings(t, "data");
      const id = await ask(app.url, member);
      await page.goto("/ask");
      await page.getByLabel("Title").fill("An unsent draft");
      await page.goto("/settings/data");
      const stored = () => page.evaluate(() => JSON.stringify(globalThis.localStorage));
      assert.match(await stored(), /An unsent draft/);
      await press(page, "Delete account");
      await dialog.getByLabel(choice).check();
      if (left) await checkBothWidths(page, "settings-delete");
      // A long deletion: the page finds that its session is gone before the reply comes.
      await page.route(app.url, async (route) => {
        if (operationOf(route.request()) !== "DeleteAccount") return route.continue();
        const checked = page.waitForEvent("requestfinished", (it) => operationOf(it) === "Session");
        const [response] = await Promise.all([route.fetch(), checked]);
        return route.fulfill({ response });
      });
      await submit(dialog, proof, "Delete for good");
      await news(page, "Your account is deleted.");
      assert.doesNotMatch(await stored(), /An unsent draft/);

      const query = "query ($id: ID!) { question(id: $id) { author { id } } }";
      assert.deepEqual((await request(app.url, query, { variables: { id } })).question, left);
      const input = { login: member.username, password: member.password };
      const refusal = mistakes(await attempt(app.url, null, { field: "login", input }));
      assert.deepEqual(refusal, [{ code: "INVALID", field: null }]);
    });
  }
});
