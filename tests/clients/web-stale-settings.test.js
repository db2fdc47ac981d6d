// Settings forms over values that have changed since they were opened.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { accountOf } from "./support/accounts.js";
import { mutate, request } from "./support/api.js";
import { checkBothWidths, news, press, submit } from "./support/forms.js";
import { WebApp } from "./support/web.js";

const NEW_PASSWORD = "saison kettle walrus ninety";

describe("a settings form saves only what was changed", () => {
  const app = WebApp.forSuite();

  async function save(page, fields) {
    await submit(page, fields, "Save");
    await news(page, "saved");
    await press(page, "Dismiss");
  }

  test("a display name that followed a rename stays", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/settings/profile", { as: member });
    // Typed in and put back, which is no change.
    await page.getByLabel("Display name").fill("second thoughts");
    await save(page, { "Display name": member.username, Username: "renamed" });
    assert.equal(await page.getByLabel("Display name").inputValue(), "renamed");

    await save(page, { "About you": "I brew." });
    assert.equal((await accountOf(app.url, member)).displayName, "renamed");
  });

  test("a profile that was changed elsewhere stays", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/settings/profile", { as: member });
    await save(page, { "Display name": "First" });
    const input = { username: "elsewhere", displayName: "Second" };
    await mutate(app.url, member.token, { field: "updateProfile", input });

    await save(page, { "About you": "I brew." });
    await save(page, { "About you": "I brew stout." });
    const { username, displayName } = await accountOf(app.url, member);
    assert.deepEqual({ username, displayName }, input);
  });

  test("a kind of notification that was turned off elsewhere stays off", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/settings/notifications", { as: member });
    await page.locator("[name=UPVOTE]").uncheck();
    const input = { kind: "FOLLOWER", isEnabled: false };
    await mutate(app.url, member.token, { field: "setNotificationPreference", input });

    await save(page, {});
    await save(page, {});
    const query = "{ viewer { notificationGroups { kind isEnabled } } }";
    const { notificationGroups } = (await request(app.url, query, member)).viewer;
    const off = notificationGroups.filter(({ isEnabled }) => !isEnabled).map(({ kind }) => kind);
    assert.deepEqual(off.sort(), ["FOLLOWER", "UPVOTE"]);
    assert.equal(await page.locator("[name=FOLLOWER]").isChecked(), false);
  });

  test("a new password asks about an address that awaits confirmation", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/settings/account", { as: member });
    await page.getByText(member.email).waitFor();
    const input = { password: member.password, email: "moved@example.org" };
    await mutate(app.url, member.token, { field: "changeEmail", input });
    const [dialog, pending] = [page.getByRole("dialog"), page.getByText("It becomes moved@example.org")];

    await press(page, "Change password");
    await dialog.getByLabel("I asked to use moved@example.org").check();
    await checkBothWidths(page, "password-and-pending-address");
    await save(page, { "Current password": member.password, "New password": NEW_PASSWORD });
    await pending.waitFor();

    await press(page, "Change password");
    await submit(dialog, { "Current password": NEW_PASSWORD, "New password": member.password }, "Save");
    await news(page, "The change to moved@example.org is called off.");
    await pending.waitFor({ state: "detached" });
  });
});
