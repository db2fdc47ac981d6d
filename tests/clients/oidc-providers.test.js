// The ways in which real providers stray from the spec, and addresses that they do not verify.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { after, afterEach, before, describe, it } from "node:test";

import { accountOf, enableTotp } from "./support/accounts.js";
import { accepted, attempt, mistakes, register } from "./support/api.js";
import { mailServer } from "./support/couriers.js";
import { newKey, resigned } from "./support/oidc-provider.js";
import {
  ADDRESS_TAKEN,
  assertNobodySignedIn,
  assertRefused,
  AUTH,
  errorCodes,
  newAddress,
  openSite,
  verified,
} from "./support/oidc-site.js";

const adding = (fields) => (context) => Object.assign(context.body, fields);
const answering = (status, body) => (context) => Object.assign(context, { status, body });
const changingIdToken = (change) => (context) => (context.body.id_token = change(context.body.id_token));

const ODD_CLAIMS = { address: [], updated_at: "", gender: 0, phone_number: 5, picture: {}, amr: "pwd" };

describe("a provider that strays from the spec", () => {
  let site, provider;
  before(async () => ({ provider } = site = await openSite()));
  afterEach(() => Object.assign(provider, { quirks: {}, extraClaims: undefined, refusesBasic: false }));
  after(() => site?.close());

  async function assertSignsIn(claims = verified(newAddress())) {
    assert.equal((await site.accountReachedBy(provider.addPerson(claims))).email, claims.email);
  }

  for (const [what, behaviour] of Object.entries({
    "claims of the wrong type in the ID token, as from Casdoor": { extraClaims: { ...ODD_CLAIMS, name: 7 } },
    "such claims in userinfo": { quirks: { userinfo: adding(ODD_CLAIMS) } },
    "email_verified as a string": { quirks: { userinfo: adding({ email_verified: "true" }) } },
    "odd fields beside the tokens": { quirks: { token: adding({ expires_in: "3599", scope: [], token_type: undefined }) } },
    "a client held to client_secret_post": { refusesBasic: true },
  })) {
    it(`signs in with ${what}`, () => {
      Object.assign(provider, behaviour);
      return assertSignsIn();
    });
  }

  for (const [what, userinfo] of Object.entries({
    "a 401, as from AD FS": answering(401, ""),
    "a page": answering(200, "<html>"),
    "another person": adding({ sub: "another", ...verified(newAddress()) }),
  })) {
    it(`goes by the ID token when userinfo gives ${what}`, async () => {
      Object.assign(provider, { quirks: { userinfo }, extraClaims: { name: "Ada" } });
      const { displayName, email } = await site.accountReachedBy(provider.addPerson());
      assert.deepEqual([displayName, email], ["Ada", null]);
    });
  }

  it("lets a member in while userinfo is down, but makes no account without it", async () => {
    const subject = provider.addPerson(verified(newAddress()));
    const account = await site.accountReachedBy(subject);
    provider.quirks.userinfo = answering(503, "");
    assert.deepEqual(await site.accountReachedBy(subject), account);
    assert.deepEqual(errorCodes(await site.enter(provider.addPerson())), ["UNAVAILABLE"]);
  });

  const unsigned = (token, alg) => resigned(token, { header: { alg } }).replace(/\.[^.]*$/, "");
  const withHmac = (token, secret) => {
    const signed = unsigned(token, "HS256");
    return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
  };

  it("takes an ID token that is signed with the client secret", () => {
    provider.quirks.token = changingIdToken((token) => withHmac(token, provider.settings.WENDA_OIDC_CLIENT_SECRET));
    return assertSignsIn();
  });

  for (const [what, change] of Object.entries({
    "an unknown key": (token) => resigned(token, { key: newKey().privateKey }),
    "no signature": (token) => `${unsigned(token, "none")}.`,
    "another secret": (token) => withHmac(token, ""),
    "another issuer": (token) => resigned(token, { claims: { iss: "https://other.example" } }),
    "another audience": (token) => resigned(token, { claims: { aud: "other" } }),
    "no time left": (token) => resigned(token, { claims: { exp: 1 } }),
  })) {
    it(`refuses an ID token with ${what}`, async () => {
      provider.quirks.token = changingIdToken(change);
      const reply = await site.enter(provider.addPerson());
      assert.deepEqual(errorCodes(reply), ["UNAVAILABLE"]);
      assertNobodySignedIn(reply);
    });
  }

  for (const [what, header] of [["a new", { kid: "next" }], ["the same", {}]]) {
    it(`signs in at once with a rotated key of ${what} id`, async () => {
      await assertSignsIn();
      const { publicKey, privateKey } = newKey();
      provider.quirks = {
        jwks: (context) => (context.body = { keys: [{ ...context.body.keys[0], ...publicKey.export({ format: "jwk" }), ...header }] }),
        token: changingIdToken((token) => resigned(token, { header, key: privateKey })),
      };
      await assertSignsIn();
    });
  }

  it("sends its secret only in the form to a provider that lists only that", async (t) => {
    const { provider, enter, close } = await openSite();
    t.after(close);
    const authorizations = [];
    provider.quirks = {
      discovery: adding({
        token_endpoint_auth_methods_supported: ["client_secret_post"],
        subject_types_supported: undefined,
        service_documentation: "",
      }),
      token: ({ headers }) => authorizations.push(headers.authorization),
    };
    accepted(await enter(provider.addPerson()));
    assert.deepEqual(authorizations, [undefined]);
  });
});

describe("an address that the provider has not verified", () => {
  let site;
  before(async () => (site = await openSite()));
  after(() => site?.close());

  async function offer({ email }, { provider, enter } = site) {
    const subject = provider.addPerson({ email });
    const reply = await enter(subject);
    assertRefused(reply, ADDRESS_TAKEN);
    return { subject, ticket: reply.data.payload.oidcLinkTicket };
  }
  const login = ({ username, password }, oidcLinkTicket, { url } = site) =>
    attempt(url, null, { field: "login", input: { login: username, password, oidcLinkTicket }, selection: AUTH });
  const isLinked = async (member) => (await accountOf(site.url, member)).hasOidc;

  it("is linked by the account's password, with a ticket that works once", async () => {
    const member = await register(site.url);
    const { subject, ticket } = await offer(member);

    assert.deepEqual(mistakes(await login({ ...member, password: "a guess" }, ticket)), [{ code: "INVALID", field: null }]);
    assert.equal(await isLinked(member), false);
    assert.ok(accepted(await login(member, ticket)).token);
    assert.equal((await site.accountReachedBy(subject)).username, member.username);
    assertRefused(await login(await register(site.url), ticket), [{ code: "INVALID", field: "oidcLinkTicket" }]);
  });

  it("is linked only once the second factor is shown too", async () => {
    const member = await register(site.url);
    const { recoveryCodes } = await enableTotp(site.url, member);
    const { secondFactorTicket: ticket } = accepted(await login(member, (await offer(member)).ticket));
    assert.equal(await isLinked(member), false);

    accepted(await attempt(site.url, null, { field: "completeLogin", input: { ticket, code: recoveryCodes[0] } }));
    assert.equal(await isLinked(member), true);
  });

  it("is not linked to an account that awaits activation", async (t) => {
    const mail = await mailServer();
    const mailing = await openSite({ settings: mail.settings });
    t.after(() => mailing.close().then(mail.close));
    const member = await register(mailing.url);
    const { ticket } = await offer(member, mailing);
    assert.deepEqual(errorCodes(await login(member, ticket, mailing)), ["FORBIDDEN"]);
  });

  it("counts as verified where the operator trusts the provider", async (t) => {
    const trusting = await openSite({ settings: { WENDA_OIDC_TRUST_EMAIL: "on" } });
    t.after(trusting.close);
    const reachedWith = (claims) => trusting.accountReachedBy(trusting.provider.addPerson(claims));

    const member = await trusting.verifiedMember();
    assert.equal((await reachedWith({ email: member.email, email_verified: false })).username, member.username);
    const email = newAddress();
    const newcomer = await reachedWith({ email });
    assert.deepEqual([newcomer.email, newcomer.isEmailVerified], [email, true]);
    assert.ok((await offer(await register(trusting.url), trusting)).ticket, "the account's own address must be verified too");
  });
});
