// The web app's ways in. The pages that links open are in account-pages.test.js.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { accountOf, enableTotp, mailedLink } from "./support/accounts.js";
import { attempt, mutate } from "./support/api.js";
import { mailServer, smsGateway } from "./support/couriers.js";
import { checkBothWidths, follow, news, press, problem, submit } from "./support/forms.js";
import { OidcProvider } from "./support/oidc-provider.js";
import { WebApp } from "./support/web.js";

const PASSWORD = "saison kettle walrus ninety";

const signIn = (page, { username, password }) =>
  submit(page, { "Username or e-mail address": username, Password: password }, "Sign in");
const signUp = (page, username, password = PASSWORD) =>
  submit(
    page,
    { Username: username, "E-mail address": `${username}@example.com`, Password: password },
    "Sign up",
  );
const greeting = (page, username) => news(page, `You are signed in as ${username}.`);
const pathOf = (page) => page.url().slice(new URL(page.url()).origin.length);
const cookieOf = async (page) =>
  (await page.context().cookies()).find(({ name }) => name === "wenda_session");

describe("signing up and in with a password", () => {
  const app = WebApp.forSuite();

  test("mistakes show at their fields, and signing up returns to the page", async (t) => {
    const { username: taken } = await app.member();
    const page = await app.open(t, "/leaderboard?period=week");
    await follow(page, "Sign in");
    await follow(page, "Make an account");
    await signUp(page, "newcomer", "password1");
    await problem(page, "too easy to guess");
    await page.getByLabel("Password").and(page.locator(":focus[aria-invalid=true]")).waitFor();
    await checkBothWidths(page, "sign-up");
    await signUp(page, taken);
    await problem(page, "That username, or one that looks like it, is taken.");

    await signUp(page, "newcomer");
    await greeting(page, "newcomer");
    assert.equal(pathOf(page), "/leaderboard?period=week");
    assert.ok((await cookieOf(page)).expires > 0);
  });

  test("a sign-up whose reply was lost can be sent again", async (t) => {
    const page = await app.open(t, "/account/sign-up");
    await page.getByLabel("Username").waitFor();
    await page.route(app.url, async (route) => {
      if (route.request().postDataJSON().operationName !== "Register") return route.continue();
      await route.fetch();
      await page.context().clearCookies();
      return route.abort();
    });
    await signUp(page, "patient");
    await problem(page, "The server cannot be reached.");
    await page.unroute(app.url);
    await press(page, "Sign up");
    await greeting(page, "patient");
  });

  test("a page for members asks for a sign-in, and then opens", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/settings/tokens");
    await signIn(page, { ...member, password: "a guess" });
    await problem(page, "That login and password do not match.");
    await checkBothWidths(page, "sign-in");

    await page.getByLabel("Keep me signed in").uncheck();
    await signIn(page, { ...member, username: member.email });
    await greeting(page, member.username);
    assert.equal(pathOf(page), "/settings/tokens");
    assert.equal((await cookieOf(page)).expires, -1);
  });

  test("it returns only to this site", async (t) => {
    const page = await app.open(t, "/", { as: await app.member() });
    // The same server under another origin.
    const elsewhere = `localhost:${new URL(app.origin).port}/tags`;
    for (const next of ["http://", "//", "/\\", "/.//"].map((start) => start + elsewhere)) {
      await page.goto(`/account/sign-in?${new URLSearchParams({ next })}`);
      await page.waitForURL(`${app.origin}/`);
    }
  });

  test("the second factor is asked for, and can be given up on", async (t) => {
    const member = await app.member();
    const { nextCode } = await enableTotp(app.url, member);
    const page = await app.open(t, "/account/sign-in?next=/leaderboard");
    await signIn(page, member);
    await press(page, "Start again");
    await signIn(page, member);
    await submit(page, { Code: "not a code" }, "Verify");
    await problem(page, "That code is wrong");
    assert.equal(await cookieOf(page), undefined);
    await checkBothWidths(page, "second-factor");

    await submit(page, { Code: nextCode() }, "Verify");
    await greeting(page, member.username);
    assert.equal(pathOf(page), "/leaderboard");
  });

  test("a forgotten password is replaced by a mailed link", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/account/sign-in");
    await follow(page, "Forgot it?");
    await page.getByText("This site does not deliver mail.").waitFor();
    await checkBothWidths(page, "forgot-password");
    await submit(page, { "E-mail address": member.email }, "Send the link");
    await news(page, `If ${member.email} has an account`);

    await page.goto(await mailedLink(app.site, member, "reset-password"));
    await checkBothWidths(page, "reset-password");
    await submit(page, { "New password": PASSWORD }, "Set password");
    await greeting(page, member.username);
  });

  test("other tabs follow a sign-in and a sign-out", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/account/sign-in");
    const other = await page.context().newPage();
    await other.goto("/leaderboard");
    await other.getByRole("link", { name: "Sign up" }).waitFor();
    await signIn(page, member);
    await greeting(page, member.username);

    await press(other, "Your menu");
    await press(other, "Sign out");
    await page.getByRole("banner").getByRole("link", { name: "Sign up" }).waitFor();
    assert.equal(await cookieOf(page), undefined);
  });

  test("a banned member is told why, as text", async (t) => {
    const [member, moderator] = [await app.member(), await app.member("moderator")];
    const { user } = await mutate(app.url, member.token, {
      field: "updateProfile",
      input: {},
      selection: "user { id }",
    });
    const reason = "<img src=x onerror=alert(1)>";
    await mutate(app.url, moderator.token, {
      field: "banUser",
      input: { userId: user.id, reason },
    });
    const page = await app.open(t, "/account/sign-in");
    await signIn(page, member);
    await problem(page, reason);
  });

  test("the server's refusals are in Chinese on a Chinese page", async (t) => {
    const page = await app.open(t, "/account/sign-in", { locale: "zh-CN" });
    await submit(page, { 用户名或邮箱: "nobody", 密码: "a guess" }, "登录");
    assert.match(await page.getByRole("alert").innerText(), /密码/);
  });
});

describe("the captcha", () => {
  const app = WebApp.forSuite({ WENDA_RATE_LIMITS: "on" });

  test("appears after failures, and is new after each try", async (t) => {
    const member = await app.member();
    for (let failures = 0; failures < 5; failures += 1) {
      await attempt(app.url, null, { field: "login", input: { login: "nobody", password: "no" } });
    }
    const page = await app.open(t, "/account/sign-in");
    const field = page.getByLabel("Digits in the picture");
    // The test has no eyes, so it reads its own site's database.
    const digits = async () =>
      (
        await app.site.sql(
          "SELECT payload FROM ticket WHERE purpose = 'captcha' ORDER BY expires_at DESC LIMIT 1",
        )
      ).match(/\d{6}/)[0];

    await signIn(page, member);
    await field.and(page.locator(":focus")).waitFor();
    await checkBothWidths(page, "captcha");
    await field.fill("wrong");
    await press(page, "Sign in");
    await problem(page, "Those digits are wrong");
    assert.equal(await field.inputValue(), "");

    await field.fill(await digits());
    await signIn(page, { ...member, password: "a guess" });
    await problem(page, "do not match");
    await field.fill(await digits());
    await signIn(page, member);
    await greeting(page, member.username);
  });
});

describe("on a site that sends mail", () => {
  const settings = {};
  let mail;
  before(async () => Object.assign(settings, (mail = await mailServer()).settings));
  const app = WebApp.forSuite(settings);
  after(() => mail?.close());

  test("a new member is reminded until the link is opened, in any tab", async (t) => {
    const page = await app.open(t, "/account/sign-up");
    await signUp(page, "unconfirmed");
    await mail.nextLink();
    await follow(page, "No mail?");
    await press(page, "Resend link");

    const other = await page.context().newPage();
    await other.goto(await mail.nextLink());
    await checkBothWidths(other, "confirm-email");
    await press(other, "Confirm");
    for (const tab of [other, page]) await tab.getByText("No mail?").waitFor({ state: "detached" });
    await page.getByText("Confirmed", { exact: true }).waitFor();
  });

  test("a member whose address is refused is told, and mends it", async (t) => {
    const page = await app.open(t, "/account/sign-up");
    await signUp(page, "nobody");
    await page.getByText("Mail to nobody@example.com cannot be delivered.").waitFor();
    await follow(page, "Change the address");
    await news(page, "Mail to nobody@example.com cannot be delivered.");
    await checkBothWidths(page, "mail-refused");

    const chinese = await app.open(t, "/", { locale: "zh-CN", as: { token: (await cookieOf(page)).value } });
    await chinese.getByText("邮件无法送达 nobody@example.com").waitFor();

    await press(page, "Change address");
    const form = { "New address": "somebody@example.com", "Current password": PASSWORD };
    await submit(page.getByRole("dialog"), form, "Send the link");
    await news(page, "A link is on its way to somebody@example.com.");
    assert.match(await mail.nextLink(), /confirm-email/);
    await page.getByText("cannot be delivered").waitFor({ state: "detached" });
  });
});

describe("by phone and through a provider", () => {
  const settings = {};
  let gateway, provider;
  before(async () => {
    [gateway, provider] = [await smsGateway(), await OidcProvider.listen()];
    Object.assign(settings, gateway.settings, provider.settings);
  });
  const app = WebApp.forSuite(settings);
  before(() => provider.admitClient(app.url));
  after(() => [gateway, provider].forEach((server) => server?.close()));

  const open = (t, path, as) => app.open(t, path, { as, otherOrigins: [provider.issuer] });
  const leaveForProvider = (page) => press(page, `Sign in with ${settings.WENDA_OIDC_NAME}`);
  const accountIn = async (page) => accountOf(app.url, { token: (await cookieOf(page)).value });

  async function receiveCode(page, phone) {
    await press(page, "Send a code");
    await page.getByText(`Six digits went to ${phone}.`).waitFor();
    return gateway.lastCodeFor(phone);
  }

  async function askForExport(page) {
    await press(page, "Export");
    await press(page.getByRole("dialog"), "Export");
  }

  test("a number makes an account, which later signs in again as its proof", async (t) => {
    const phone = "+12025550143";
    const page = await open(t, "/settings/data");
    await page.getByRole("link", { name: "Sign in by phone" }).waitFor();
    await checkBothWidths(page, "sign-in-options");
    await follow(page, "Sign in by phone");
    await submit(page, { "Phone number": "12" }, "Send a code");
    await page.locator("[name=phone][aria-invalid=true]").waitFor();
    await page.getByLabel("Phone number").fill("+1 (202) 555-0143");
    const code = await receiveCode(page, phone);
    await submit(page, { Code: "wrong", Username: "caller" }, "Sign in");
    await problem(page, "That is not the code.");
    await checkBothWidths(page, "phone");
    await submit(page, { Code: code }, "Sign in");
    await greeting(page, "caller");

    // As if ten minutes had passed. The restart empties the server's cache of sign-ins.
    await app.restart(() => app.site.sql("UPDATE sign_in SET proved_at = 0"));
    await askForExport(page);
    await follow(page, "Sign in again");
    await page.getByLabel("Phone number").waitFor();
    await checkBothWidths(page, "sign-in-again");
    await submit(page, { Code: await receiveCode(page, phone) }, "Sign in");
    await askForExport(page);
    await page.getByRole("dialog", { name: "Your archive is ready" }).waitFor();
  });

  test("a member adds a phone, and removes it", async (t) => {
    const [member, phone] = [await app.member(), "+12025550144"];
    const page = await open(t, "/settings/account", member);
    const dialog = page.getByRole("dialog");
    await press(page, "Add a phone");
    await page.getByLabel("Phone number").fill(phone);
    const proof = { "Current password": member.password };
    await submit(dialog, { Code: await receiveCode(page, phone), ...proof }, "Save");
    await page.getByText(phone, { exact: true }).waitFor();
    await checkBothWidths(page, "settings-ways-in");

    await press(page, "Remove phone");
    await submit(dialog, proof, "Remove phone");
    await page.getByRole("button", { name: "Add a phone" }).waitFor();
  });

  test("the provider returns to the page, and is asked again before a first password", async (t) => {
    const subject = provider.addPerson({ preferred_username: "guest" });
    const page = await open(t, "/settings/account");
    const dialog = page.getByRole("dialog");
    await leaveForProvider(page);
    await submit(page, { Subject: subject }, "Allow");
    await greeting(page, "guest");

    await press(page, "Set a password");
    await submit(dialog, { "New password": PASSWORD }, "Save");
    await follow(page, "Sign in again");
    await leaveForProvider(page);
    await submit(page, { Subject: subject }, "Allow");
    await press(page, "Set a password");
    await submit(dialog, { "New password": PASSWORD }, "Save");
    await page.getByRole("button", { name: "Change password" }).waitFor();
    assert.equal((await accountIn(page)).hasPassword, true);
  });

  for (const [locale, words] of Object.entries({
    "en-US": ["Sign in with", "Username or e-mail address", "Password", "Sign in and link", "Your account is linked."],
    "zh-CN": ["使用", "用户名或邮箱", "密码", "登录并关联", "账号已关联。"],
  })) {
    test(`a member whose address the provider has not verified links the two, in ${locale}`, async (t) => {
      const [leave, login, password, link, linked] = words;
      const member = await app.member();
      const page = await app.open(t, "/account/sign-in", { locale, otherOrigins: [provider.issuer] });
      await page.getByRole("button", { name: new RegExp(`^${leave} Tap`) }).click();
      await submit(page, { Subject: provider.addPerson({ email: member.email }) }, "Allow");
      await page.getByRole("button", { name: link }).waitFor();
      await checkBothWidths(page, `link-offer-${locale}`);
      await submit(page, { [login]: member.email, [password]: member.password }, link);
      await news(page, linked);
      assert.equal((await accountOf(app.url, member)).hasOidc, true);
    });
  }

  test("a member links the provider with their password, and unlinks it", async (t) => {
    const member = await app.member();
    const page = await open(t, "/settings/account", member);
    await press(page, "Link");
    await submit(page, { Subject: provider.addPerson() }, "Allow");
    await submit(page, { "Current password": "a guess" }, "Link");
    await problem(page, "That is not your password.");
    await checkBothWidths(page, "link-provider");
    await submit(page, { "Current password": member.password }, "Link");
    await press(page, "Unlink");
    assert.equal((await accountIn(page)).hasOidc, true);

    await submit(page.getByRole("dialog"), { "Current password": member.password }, "Unlink");
    await page.getByText("Not linked").waitFor();
    assert.equal((await accountIn(page)).hasOidc, false);
  });
});
