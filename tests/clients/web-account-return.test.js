// Where confirming, resetting and signing in again leave the member, and what they are told.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { accountOf, confirmAddress, mailedLink, resetPassword } from "./support/accounts.js";
import { ask, mutate } from "./support/api.js";
import { mailServer, smsGateway } from "./support/couriers.js";
import { checkBothWidths, follow, news, press, problem, submit } from "./support/forms.js";
import { OidcProvider } from "./support/oidc-provider.js";
import { WebApp } from "./support/web.js";

const PASSWORD = "saison kettle walrus ninety";

const answerField = (page) => page.getByRole("textbox", { name: "Your answer" });

describe("signing up from a question, on a site that sends mail", () => {
  const settings = {};
  let mail, asker, path;
  before(async () => Object.assign(settings, (mail = await mailServer()).settings));
  const app = WebApp.forSuite(settings);
  before(async () => {
    asker = await app.member();
    const [, token] = (await mail.nextLink()).split("#token=");
    await mutate(app.url, null, { field: "confirmEmail", input: { token } });
    path = `/questions/${encodeURIComponent(await ask(app.url, asker))}`;
  });
  after(() => mail?.close());

  async function signUp(t, username) {
    const page = await app.open(t, path);
    await follow(page, "Sign in to answer");
    await follow(page, "Make an account");
    const form = { Username: username, "E-mail address": `${username}@example.com`, Password: PASSWORD };
    await submit(page, form, "Sign up");
    await page.getByText("No mail?").waitFor();
    await page.getByRole("heading", { name: "Which glass suits a stout?" }).waitFor();
    return page;
  }

  test("both tabs end at the question, able to answer", async (t) => {
    const page = await signUp(t, "eager");
    const other = await page.context().newPage();
    await other.goto(await mail.nextLink());
    await press(other, "Confirm");
    await news(other, "Your address is confirmed.");
    await answerField(other).waitFor();
    assert.equal(new URL(other.url()).pathname, path);

    await answerField(page).fill("A tulip holds the head.");
    await press(page, "Post your answer");
    await other.getByRole("article").getByText("A tulip holds the head.").waitFor();
  });

  test("until then, a conversation says why it takes no message", async (t) => {
    const page = await signUp(t, "shy");
    await mail.nextLink();
    await page.goto(`/messages/${asker.username}`);
    await page.getByText("Confirm your e-mail address to send messages.").waitFor();
  });

  test("another device ends there too, and so does a tab that goes Back to it", async (t) => {
    const page = await signUp(t, "roamer");
    await follow(page, "No mail?");
    const device = await app.open(t, await mail.nextLink());
    await press(device, "Confirm");
    await follow(device.getByRole("main"), "Sign in");
    await submit(device, { "Username or e-mail address": "roamer", Password: PASSWORD }, "Sign in");
    await answerField(device).waitFor();

    await page.getByText("Confirmed", { exact: true }).waitFor();
    await page.goBack();
    await answerField(page).waitFor();
  });
});

describe("on a site with phones and a provider", () => {
  const settings = {};
  let gateway, provider;
  before(async () => {
    [gateway, provider] = [await smsGateway(), await OidcProvider.listen()];
    Object.assign(settings, gateway.settings, provider.settings);
  });
  const app = WebApp.forSuite(settings);
  before(() => provider.admitClient(app.url));
  after(() => [gateway, provider].forEach((server) => server?.close()));

  const open = (t, path, options) => app.open(t, path, { otherOrigins: [provider.issuer], ...options });

  async function signInAtProvider(page, subject) {
    await press(page, `Sign in with ${settings.WENDA_OIDC_NAME}`);
    await submit(page, { Subject: subject }, "Allow");
  }

  async function receiveCode(page, phone) {
    await submit(page, { "Phone number": phone }, "Send a code");
    await page.getByText(`Six digits went to ${phone}.`).waitFor();
    return gateway.lastCodeFor(phone);
  }

  /** A member who has just added this phone, and linked an identity. */
  async function memberWithBoth(phone) {
    const [member, subject] = [await app.member(), provider.addPerson()];
    const { token, password } = member;
    await confirmAddress(app.site, app.url, member);
    await mutate(app.url, null, { field: "requestPhoneCode", input: { phone } });
    await mutate(app.url, token, { field: "changePhone", input: { password, phone, code: gateway.lastCodeFor(phone) } });
    const { url, flowKey } = await mutate(app.url, null, { field: "startOidc", input: {}, selection: "url flowKey" });
    const { state, code } = await provider.visit(url, subject);
    await mutate(app.url, token, { field: "linkOidc", input: { password, flowKey, state, code } });
    return { ...member, subject };
  }

  async function resetFrom(t, path, member) {
    const page = await open(t, `/account/sign-in?next=${path}`);
    await follow(page, "Forgot it?");
    await submit(page, { "E-mail address": member.email }, "Send the link");
    await news(page, "has an account");
    await page.goto(await mailedLink(app.site, member, "reset-password"));
    await submit(page, { "New password": PASSWORD }, "Set password");
    await news(page, "Your password has changed.");
    return page;
  }

  test("a reset returns to the page that it began from", async (t) => {
    const page = await resetFrom(t, "/leaderboard", await app.member());
    assert.equal(new URL(page.url()).pathname, "/leaderboard");
  });

  test("a reset says what it removed, and the owner keeps it", async (t) => {
    const phone = "+12025550151";
    const member = await memberWithBoth(phone);
    const page = await resetFrom(t, "/leaderboard", member);
    await page.getByText("removed the number that ends in 0151").waitFor();
    await checkBothWidths(page, "removed-by-reset");

    await press(page, "Keep the number");
    const form = { Code: await receiveCode(page, phone), "Current password": PASSWORD };
    await submit(page.getByRole("dialog"), form, "Save");
    await page.getByText(phone, { exact: true }).waitFor();
    await press(page, "Keep the link");
    await submit(page, { Subject: member.subject }, "Allow");
    await submit(page, { "Current password": PASSWORD }, "Link");
    await page.getByText("Linked. You can sign in with it.").waitFor();
    assert.equal(await page.getByText("Resetting your password").count(), 0);
  });

  test("the owner gives up what a reset removed, in Chinese", async (t) => {
    const token = await resetPassword(app.site, app.url, await memberWithBoth("+12025550152"), PASSWORD);
    const page = await open(t, "/settings/account", { as: { token }, locale: "zh-CN" });
    await page.getByText("尾号为 0152").waitFor();
    await checkBothWidths(page, "removed-by-reset-zh");
    for (const label of ["放弃手机号", "放弃关联"]) {
      await press(page, label);
      await submit(page.getByRole("dialog"), { 当前密码: PASSWORD }, label);
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
    assert.equal(await page.getByText("重置密码时").count(), 0);
  });

  test("signing in with what a reset removed leads back to the account", async (t) => {
    const phone = "+12025550153";
    const member = await memberWithBoth(phone);
    const token = await resetPassword(app.site, app.url, member, PASSWORD);
    const page = await open(t, "/account/phone");
    await submit(page, { Code: await receiveCode(page, phone) }, "Sign in");
    await problem(page, "A password reset took this number off its account.");

    await follow(page, "Use a password instead");
    await signInAtProvider(page, member.subject);
    await problem(page, "A password reset unlinked this identity");
    await submit(page, { "Username or e-mail address": member.email, Password: PASSWORD }, "Sign in and link");
    await news(page, "Your account is linked.");
    assert.equal((await accountOf(app.url, { token })).hasOidc, true);
  });

  test("signing in again refuses another identity, and takes one's own", async (t) => {
    const own = provider.addPerson({ preferred_username: "leaver" });
    const page = await open(t, "/account/sign-in?next=/settings/data");
    await signInAtProvider(page, own);
    await news(page, "You are signed in as leaver.");

    await page.goto("/account/sign-in-again?next=/settings/data");
    // The provider would otherwise first ask to end its session.
    await page.context().clearCookies({ name: /^_session/ });
    await signInAtProvider(page, provider.addPerson());
    await problem(page, "That identity is not linked to your account.");
    await page.context().clearCookies({ name: /^_session/ });
    await signInAtProvider(page, own);
    await news(page, "You are signed in as leaver.");
    assert.equal(new URL(page.url()).pathname, "/settings/data");
  });

  test("a first password keeps an address that awaits confirmation", async (t) => {
    const page = await open(t, "/account/phone?next=/settings/account");
    const [dialog, email] = [page.getByRole("dialog"), "caller@example.org"];
    await submit(page, { Code: await receiveCode(page, "+12025550154") }, "Sign in");
    await press(page, "Add an address");
    await submit(dialog, { "New address": email }, "Send the link");
    await press(page, "Set a password");
    await submit(dialog, { "New password": PASSWORD }, "Save");
    await news(page, "Your new password is saved.");

    await page.goto(await mailedLink(app.site, { email }, "confirm-email"));
    await press(page, "Confirm");
    await news(page, "Your address is confirmed.");
  });

  test("a code that does not go says why", async (t) => {
    const page = await open(t, "/account/phone");
    await submit(page, { "Phone number": "+33612345678" }, "Send a code");
    await problem(page, "This site cannot send a code to that number.");
    await submit(page, { "Phone number": "+4915123456789" }, "Send a code");
    await problem(page, "No code could be sent.");
  });
});

describe("on a site that has sent all of today's codes", () => {
  const settings = { WENDA_RATE_LIMITS: "on", WENDA_DAILY_CODES: "1" };
  let gateway;
  before(async () => Object.assign(settings, (gateway = await smsGateway()).settings));
  const app = WebApp.forSuite(settings);
  after(() => gateway?.close());

  test("the member is not blamed", async (t) => {
    await mutate(app.url, null, { field: "requestPhoneCode", input: { phone: "+12025550155" } });
    const page = await app.open(t, "/account/phone");
    await submit(page, { "Phone number": "+12025550156" }, "Send a code");
    await problem(page, "The site has sent all the messages that it may today.");
  });
});
