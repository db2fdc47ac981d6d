import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { accountOf, confirmAddress, enableTotp, mailedLink } from "./support/accounts.js";
import { accepted, attempt, mutate, register, send } from "./support/api.js";
import { launchChromium, openWatchedPage } from "./support/browser.js";
import { news, press, problem } from "./support/forms.js";
import { OidcProvider } from "./support/oidc-provider.js";
import { Site } from "./support/site.js";

const NEW_PASSWORD = "saison kettle walrus ninety";

/** By keyboard alone, so the field must have the focus. */
async function answer(page, label, text) {
  await page.getByLabel(label, { exact: true }).and(page.locator(":focus")).waitFor();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

/** Whom the page's cookie signs in. */
const signedInAs = (page) =>
  page.evaluate(async () => {
    const response = await fetch("/graphql?query={viewer{user{username}}}");
    return (await response.json()).data.viewer?.user.username ?? null;
  });

describe("the account pages in Chromium", () => {
  let provider, site, url, browser;
  before(async () => {
    provider = await OidcProvider.listen();
    site = await Site.onSqlite(provider.settings);
    url = await site.startNode();
    provider.admitClient(url);
    browser = await launchChromium();
  });
  after(async () => {
    await browser?.close();
    await site?.close();
    provider?.close();
  });

  /** Runs `use` on a page, which must then have had no problem and never have asked for a token. */
  async function visit(address, use, { locale } = {}) {
    const options = { otherOrigins: [provider.issuer], locale };
    const { page, problems } = await openWatchedPage(browser, new URL(address, url).href, options);
    page.on("request", (request) => {
      const query = request.url() === url ? request.postDataJSON().query : "";
      if (/\btoken\b/.test(query)) problems.push(`selected a token: ${query}`);
    });
    try {
      await use(page);
      assert.deepEqual(problems, []);
    } finally {
      await page.close();
    }
  }

  const addressBecomes = (page, path) => page.waitForURL(new URL(path, url).href);

  describe("confirm-email", () => {
    it("confirms at a press and not on load, and only once", async () => {
      const member = await register(url);
      const link = await mailedLink(site, member, "confirm-email");
      await visit(link, async (page) => {
        await page.getByRole("button", { name: "Confirm" }).waitFor();
        await page.waitForLoadState("networkidle");
        await addressBecomes(page, "/account/confirm-email");
        assert.equal((await accountOf(url, member)).isEmailVerified, false);

        // The first stop is the link that skips the header.
        for (const key of ["Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
        await news(page, "Your address is confirmed.");
        assert.equal((await accountOf(url, member)).isEmailVerified, true);
        assert.equal(await signedInAs(page), null);

        await page.goto(link);
        await press(page, "Confirm");
        await problem(page, "This link has expired, or has been used.");
        await page.getByRole("link", { name: "Ask for a new link" }).waitFor();
      });
    });

    it("speaks Chinese to a browser that prefers it", async () => {
      const link = await mailedLink(site, await register(url), "confirm-email");
      const confirm = async (page) => {
        await press(page, "确认");
        await news(page, "邮箱已验证。");
        assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
      };
      await visit(link, confirm, { locale: "zh-CN" });
    });
  });

  describe("reset-password", () => {
    async function resetLink(member) {
      await mutate(url, null, { field: "requestPasswordReset", input: { email: member.email } });
      return mailedLink(site, member, "reset-password");
    }
    const login = ({ username }, password) =>
      attempt(url, null, { field: "login", input: { login: username, password } });

    it("lets a weak password be retried, signs in, and works once", async () => {
      const member = await register(url);
      const link = await resetLink(member);
      await visit(link, async (page) => {
        await addressBecomes(page, "/account/reset-password");
        await answer(page, "New password", "password1");
        await problem(page, "too easy to guess");
        await answer(page, "New password", NEW_PASSWORD);
        await news(page, `You are signed in as ${member.username}.`);
        assert.equal(await signedInAs(page), member.username);

        await page.goto(link);
        await answer(page, "New password", `another ${NEW_PASSWORD}`);
        await problem(page, "This link has expired, or has been used.");
      });
      accepted(await login(member, NEW_PASSWORD));
      assert.ok(!(await send(url, "{ viewer { id } }", member)).data?.viewer);
    });

    it("changes nothing until the second factor is right", async () => {
      const member = await register(url);
      const { nextCode } = await enableTotp(url, member);
      await visit(await resetLink(member), async (page) => {
        await answer(page, "New password", NEW_PASSWORD);
        await answer(page, "Code", "not a code");
        await problem(page, "That code is wrong");
        assert.equal(await signedInAs(page), null);
        accepted(await login(member, member.password));

        await press(page, "Start again");
        await answer(page, "New password", NEW_PASSWORD);
        await answer(page, "Code", nextCode());
        await news(page, `You are signed in as ${member.username}.`);
        assert.equal(await signedInAs(page), member.username);
      });
      accepted(await login(member, NEW_PASSWORD));
    });

    for (const [locale, password, notMine, released] of [
      ["en-US", "New password", "This account is not mine", "Your address is free again."],
      ["zh-CN", "新密码", "这不是我的账号", "邮箱已释放"],
    ]) {
      it(`frees an address from behind a stranger's second factor, in ${locale}`, async () => {
        const squatter = await register(url);
        await enableTotp(url, squatter);
        const release = async (page) => {
          await answer(page, password, NEW_PASSWORD);
          await press(page, notMine);
          await news(page, released);
        };
        await visit(await resetLink(squatter), release, { locale });
        assert.equal((await accountOf(url, squatter)).email, null);
      });
    }
  });

  describe("oidc", () => {
    // The name holds markup, which must show as it is.
    const leave = (page) => press(page, `Sign in with ${provider.settings.WENDA_OIDC_NAME}`);
    async function signIn(page, claims) {
      await leave(page);
      await page.getByLabel("Subject").fill(provider.addPerson(claims));
      await press(page, "Allow");
    }

    it("signs in through the provider, and leaves no secret behind", () =>
      visit("/account/oidc", async (page) => {
        await signIn(page, { preferred_username: "李雷" });
        await news(page, "You are signed in as 李雷.");
        assert.equal(await signedInAs(page), "李雷");
        await addressBecomes(page, "/");
        const { "react-router-scroll-positions": scrolls = "{}", "wenda:history": entries = "[]", ...stored } =
          await page.evaluate(() => ({ ...globalThis.sessionStorage, ...globalThis.localStorage }));
        assert.deepEqual(stored, {});
        assert.ok(Object.values(JSON.parse(scrolls)).every(Number.isFinite));
        for (const [, entry] of JSON.parse(entries)) assert.deepEqual(entry, { listLengths: {}, isRevisited: false });
      }));

    it("asks for the second factor", async () => {
      const member = await register(url);
      await confirmAddress(site, url, member);
      const { recoveryCodes } = await enableTotp(url, member);
      await visit("/account/oidc", async (page) => {
        await signIn(page, { email: member.email, email_verified: true });
        await answer(page, "Code", recoveryCodes[0]);
        await news(page, `You are signed in as ${member.username}.`);
        assert.equal(await signedInAs(page), member.username);
      });
    });

    it("says that an unverified account has the address", async () => {
      const { email } = await register(url);
      await visit("/account/oidc", async (page) => {
        await signIn(page, { email, email_verified: true });
        await problem(page, "An account has your e-mail address.");
        assert.equal(await signedInAs(page), null);
      });
    });

    it("offers another try after a refusal at the provider", () =>
      visit("/account/oidc", async (page) => {
        await leave(page);
        await press(page, "Refuse");
        await problem(page, "The provider did not sign you in.");
        await signIn(page, { preferred_username: "second-thoughts" });
        await news(page, "You are signed in as second-thoughts.");
      }));

    it("signs nobody in by a return link from another browser", async () => {
      const { data } = await send(url, "mutation { startOidc { url } }");
      const query = await provider.visit(data.startOidc.url, provider.addPerson());
      await visit(`/account/oidc?${new URLSearchParams(query)}`, async (page) => {
        await problem(page, "began in another tab");
        await addressBecomes(page, "/account/oidc");
        assert.equal(await signedInAs(page), null);
      });
    });

    it("says when the provider goes down during a visit", (t) =>
      visit("/account/oidc", async (page) => {
        t.after(() => (provider.isDown = false));
        await page.route(url, (route) => {
          provider.isDown = route.request().postData().includes("loginWithOidc");
          return route.continue();
        });
        await signIn(page, {});
        await problem(page, "Single sign-on is not working just now.");
      }));

    it("says when the site has no provider", async (t) => {
      const plain = await Site.onSqlite();
      t.after(() => plain.close());
      const address = new URL("/account/oidc", await plain.startNode());
      await visit(address, (page) => problem(page, "Single sign-on is off"));
    });
  });

  for (const name of ["confirm-email", "reset-password"]) {
    it(`asks for the whole link when ${name} has no token`, () =>
      visit(`/account/${name}`, (page) => problem(page, "Open the whole link")));
  }

  it("says that any other page does not exist", () =>
    visit("/account/settings", (page) =>
      page.getByRole("heading", { name: "Page not found" }).waitFor(),
    ));
});
