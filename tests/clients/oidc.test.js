import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, before, describe, it } from "node:test";

import { accountOf, enableTotp } from "./support/accounts.js";
import { accepted, attempt, mistakes, mutate, register, request, send } from "./support/api.js";
import { serveBlankPage } from "./support/loopback.js";
import { OidcProvider } from "./support/oidc-provider.js";
import {
  ADDRESS_TAKEN,
  assertNobodySignedIn,
  assertRefused,
  AUTH,
  errorCodes,
  login,
  newAddress,
  openSite,
  STALE,
  START,
  start,
  verified,
} from "./support/oidc-site.js";
import { needs } from "./support/settings.js";
import { CLUSTER_VARIABLES, Site } from "./support/site.js";

for (const claimsIn of ["ID token", "userinfo"]) {
  describe(`OpenID Connect, with the profile only in the ${claimsIn}`, () => {
    let site, provider, url;
    before(async () => {
      site = await openSite({ claimsIn });
      ({ provider, url } = site);
    });
    after(() => site?.close());

    it("registers on a first visit, and reaches the same account on a second", async () => {
      const email = newAddress();
      const profile = { preferred_username: "lei", name: "李雷" };
      const subject = provider.addPerson({ ...verified(email), ...profile });

      const first = await site.accountReachedBy(subject);
      assert.deepEqual(first, {
        email,
        username: "lei",
        displayName: "李雷",
        isEmailVerified: true,
        hasPassword: false,
        hasOidc: true,
        recoveryCodesLeft: 0,
      });
      assert.equal(provider.userinfoRequests > 0, claimsIn === "userinfo");

      provider.addPerson({ ...verified(newAddress()), preferred_username: "renamed" }, subject);
      assert.deepEqual(await site.accountReachedBy(subject), first);
    });

    it("takes the name of a person who has no address", async () => {
      const subject = provider.addPerson({ preferred_username: "meimei", name: "韩梅梅" });
      const { username, displayName, email } = await site.accountReachedBy(subject);
      assert.deepEqual([username, displayName, email], ["meimei", "韩梅梅", null]);
    });

    it("joins the account whose address both sides have verified", async () => {
      const member = await site.verifiedMember();
      const subject = provider.addPerson(verified(member.email.toUpperCase()));

      const { username, hasOidc, hasPassword } = await site.accountReachedBy(subject);
      assert.deepEqual([username, hasOidc, hasPassword], [member.username, true, true]);
    });

    it("does not join an account whose own address is unverified", async () => {
      const member = await register(url);

      assertRefused(await site.enter(provider.addPerson(verified(member.email))), ADDRESS_TAKEN);
      assert.equal((await accountOf(url, member)).hasOidc, false);
    });

    for (const flag of [false, undefined]) {
      it(`makes no second account, and joins none, when email_verified is ${flag ?? "absent"}`, async () => {
        const member = await site.verifiedMember();
        const subject = provider.addPerson({ email: member.email, email_verified: flag });

        assertRefused(await site.enter(subject), ADDRESS_TAKEN);
        assert.equal((await accountOf(url, member)).hasOidc, false);
      });

      it(`keeps no address of a newcomer when email_verified is ${flag ?? "absent"}`, async () => {
        const subject = provider.addPerson({ email: newAddress(), email_verified: flag });
        assert.equal((await site.accountReachedBy(subject)).email, null);
      });
    }

    it("does not give an account to a second subject with its address", async () => {
      const claims = verified(newAddress());
      const owner = provider.addPerson(claims);
      const account = await site.accountReachedBy(owner);

      assertRefused(await site.enter(provider.addPerson(claims)), ADDRESS_TAKEN);
      assert.deepEqual(await site.accountReachedBy(owner), account);
    });
  });
}

describe("OpenID Connect", () => {
  let site, provider, url;
  before(async () => {
    site = await openSite();
    ({ provider, url } = site);
  });
  after(() => site?.close());

  const link = async ({ token, password }, subject) =>
    attempt(url, token, {
      field: "linkOidc",
      input: { password, ...(await site.authorize(subject)) },
    });
  const unlink = ({ token, password }) =>
    attempt(url, token, { field: "removeSignInMethod", input: { password, method: "OIDC" } });

  it("names the provider", async () => {
    const { signInOptions } = await request(url, "{ signInOptions { oidcName } }");
    assert.equal(signInOptions.oidcName, provider.settings.WENDA_OIDC_NAME);
  });

  it("sends a fresh state, nonce and S256 challenge, and never the flow key", async () => {
    const secrets = [];
    for (const flow of [await start(url), await start(url)]) {
      const { origin, searchParams } = new URL(flow.url);
      const { state, nonce, code_challenge, ...fixed } = Object.fromEntries(searchParams);
      assert.equal(origin, provider.issuer);
      assert.deepEqual(fixed, {
        response_type: "code",
        client_id: provider.settings.WENDA_OIDC_CLIENT_ID,
        redirect_uri: new URL("/account/oidc", url).href,
        scope: "openid email profile",
        code_challenge_method: "S256",
      });
      assert.ok(!flow.url.includes(flow.flowKey));
      secrets.push(state, nonce, code_challenge);
    }
    for (const secret of secrets) assert.match(secret, /^[\w-]{43,}$/);
    assert.equal(new Set(secrets).size, secrets.length);
  });

  it("adds a suffix to a name that is taken", async () => {
    const { username } = await register(url);
    const reached = await site.accountReachedBy(
      provider.addPerson({ preferred_username: username }),
    );
    assert.match(reached.username, new RegExp(`^${username}-\\d+$`));
  });

  it("never makes a name that is an address public", async () => {
    const email = "private.person@example.org";
    const subject = provider.addPerson({
      ...verified(email),
      preferred_username: email,
      name: email,
    });

    const { username, displayName } = await site.accountReachedBy(subject);
    assert.doesNotMatch(`${username} ${displayName}`, /private|person|example/);
  });

  it("refuses a wrong state", async () => {
    const callback = await site.authorize(provider.addPerson());
    const { state } = await site.authorize(provider.addPerson());

    assertRefused(await login(url, { ...callback, state }), STALE);
    assertRefused(await login(url, { ...callback, state: "" }), STALE);
    accepted(await login(url, callback));
  });

  it("refuses another flow's key, even with that flow's state", async () => {
    const callback = await site.authorize(provider.addPerson());
    const { flowKey, state } = await site.authorize(provider.addPerson());

    assertRefused(await login(url, { ...callback, flowKey }), STALE);
    assertRefused(await login(url, { ...callback, flowKey, state }), STALE);
  });

  it("refuses a replayed code", async () => {
    const callback = await site.authorize(provider.addPerson());
    accepted(await login(url, callback));

    assertRefused(await login(url, callback), STALE);
  });

  for (const [what, change] of [
    ["a changed", (query) => query.set("nonce", "another")],
    ["no", (query) => query.delete("nonce")],
  ]) {
    it(`refuses an ID token with ${what} nonce`, async () => {
      const { url: given, flowKey } = await start(url);
      const changed = new URL(given);
      change(changed.searchParams);
      const { state, code } = await provider.visit(changed, provider.addPerson());
      assert.ok(code);

      assertNobodySignedIn(await login(url, { flowKey, state, code }));
    });
  }

  it("links an identity with any address, and unlinks it", async () => {
    const member = await register(url);
    const subject = provider.addPerson(verified(newAddress()));

    accepted(await link(member, subject));
    const { username, email } = await site.accountReachedBy(subject);
    assert.deepEqual([username, email], [member.username, member.email]);

    accepted(await unlink(member));
    assert.equal((await accountOf(url, member)).hasOidc, false);
    assert.notEqual((await site.accountReachedBy(subject)).username, member.username);
  });

  it("does not join again by the address once the link is removed", async () => {
    const member = await site.verifiedMember();
    const subject = provider.addPerson(verified(member.email));
    accepted(await site.enter(subject));

    accepted(await unlink(member));
    assertRefused(await site.enter(subject), ADDRESS_TAKEN);
    accepted(await link(member, subject));
    assert.equal((await site.accountReachedBy(subject)).username, member.username);
  });

  it("links only with the password, and only an identity that is free", async () => {
    const member = await register(url);
    const subject = provider.addPerson();
    const owner = await site.accountReachedBy(subject);

    const guessed = await link({ ...member, password: "a guess" }, provider.addPerson());
    assert.deepEqual(mistakes(guessed), [{ code: "INVALID", field: "password" }]);
    assert.deepEqual(mistakes(await link(member, subject)), [{ code: "TAKEN", field: "code" }]);
    assert.equal((await accountOf(url, member)).hasOidc, false);
    assert.deepEqual(await site.accountReachedBy(subject), owner);
  });

  it("takes only a fresh sign-in at the provider as proof", async (t) => {
    t.after(() => (provider.extraClaims = undefined));
    const subject = provider.addPerson();
    const exportAfter = async (options) => {
      const { token } = accepted(await site.enter(subject, options));
      return mistakes(await attempt(url, token, { field: "exportData", input: {} }));
    };
    const again = [{ code: "SIGN_IN_AGAIN", field: null }];
    assert.deepEqual(await exportAfter(), again);
    assert.deepEqual(await exportAfter({ reauthenticate: true }), []);
    provider.extraClaims = { auth_time: Math.floor(Date.now() / 1000) - 3600 };
    assert.deepEqual(await exportAfter({ reauthenticate: true }), again);
  });

  it("takes no proof from a browser that dropped the demand to ask again", async () => {
    const { url: given, flowKey } = await start(url, { reauthenticate: true });
    const changed = new URL(given);
    for (const name of ["prompt", "max_age"]) changed.searchParams.delete(name);
    const { state, code } = await provider.visit(changed, provider.addPerson());

    const { token } = accepted(await login(url, { flowKey, state, code }));
    const reply = await attempt(url, token, { field: "exportData", input: {} });
    assert.deepEqual(mistakes(reply), [{ code: "SIGN_IN_AGAIN", field: null }]);
  });

  it("takes an ID token with more audiences only if it was issued to this site", async (t) => {
    t.after(() => (provider.extraClaims = undefined));
    provider.extraClaims = { aud: ["wenda", "project"], azp: "wenda" };
    assert.ok(accepted(await site.enter(provider.addPerson())).token);
    provider.extraClaims.azp = "project";
    assertNobodySignedIn(await site.enter(provider.addPerson()));
  });

  it("does not remove the last way in", async () => {
    const { token } = accepted(await site.enter(provider.addPerson(), { reauthenticate: true }));

    assert.deepEqual(mistakes(await unlink({ token })), [{ code: "INVALID", field: "method" }]);
    assert.equal((await accountOf(url, { token })).hasOidc, true);

    const password = randomBytes(12).toString("hex");
    await mutate(url, token, { field: "changePassword", input: { newPassword: password } });
    accepted(await unlink({ token, password }));
  });

  it("demands the second factor, for which a recovery code stands in once", async () => {
    const member = await site.verifiedMember();
    const { recoveryCodes } = await enableTotp(url, member);
    const subject = provider.addPerson(verified(member.email));
    async function enterWithRecoveryCode() {
      const halfway = await site.enter(subject);
      assertNobodySignedIn(halfway);
      const input = { ticket: accepted(halfway).secondFactorTicket, code: recoveryCodes[0] };
      return attempt(url, null, { field: "completeLogin", input, selection: AUTH });
    }

    const account = await accountOf(url, accepted(await enterWithRecoveryCode()));
    assert.equal(account.username, member.username);
    assert.equal(account.recoveryCodesLeft, recoveryCodes.length - 1);
    assertRefused(await enterWithRecoveryCode(), [{ code: "INVALID", field: "code" }]);
  });
});

describe("OpenID Connect, on other sites", () => {
  it("is UNAVAILABLE while the provider is down, and then recovers", async (t) => {
    const { provider, url, authorize, close } = await openSite();
    t.after(close);

    provider.isDown = true;
    assert.deepEqual(errorCodes(await send(url, START)), ["UNAVAILABLE"]);
    provider.isDown = false;
    const callback = await authorize(provider.addPerson());

    provider.isDown = true;
    const failed = await login(url, callback);
    assert.deepEqual(errorCodes(failed), ["UNAVAILABLE"]);
    assertNobodySignedIn(failed);
    provider.isDown = false;
    accepted(await login(url, callback));
  });

  it("is off with no provider, and says so", async (t) => {
    const site = await Site.onSqlite();
    t.after(() => site.close());
    const url = await site.startNode();
    const { token, password } = await register(url);
    const input = { flowKey: "key", state: "state", code: "code" };

    const { signInOptions } = await request(url, "{ signInOptions { oidcName } }");
    assert.equal(signInOptions.oidcName, null);
    for (const reply of [
      await send(url, START),
      await login(url, input),
      await attempt(url, token, { field: "linkOidc", input: { password, ...input } }),
    ]) {
      assert.deepEqual(errorCodes(reply), ["FORBIDDEN"]);
      assert.match(reply.errors[0].message, /Single sign-on is off/);
    }
  });

  it("finishes on one node what began on another", needs(...CLUSTER_VARIABLES), async (t) => {
    const [provider, app] = [await OidcProvider.listen(), await serveBlankPage()];
    t.after(() => [provider, app].forEach((server) => server.close()));
    provider.admitClient(app.origin);
    const site = await Site.onPostgresAndRedis({ ...provider.settings, WENDA_APP_URL: app.origin });
    t.after(() => site.close());
    const [first, second] = [await site.startNode(), await site.startNode()];

    const { url, flowKey } = await start(first);
    const subject = provider.addPerson({ preferred_username: "roamer" });
    const { state, code } = await provider.visit(url, subject);
    const session = accepted(await login(second, { flowKey, state, code }));

    assert.equal((await accountOf(first, session)).username, "roamer");
    assertRefused(await login(first, { flowKey, state, code }), STALE);
  });
});
