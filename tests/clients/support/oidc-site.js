// A site with an OpenID provider, and the steps of signing in to it.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";

import { accountOf, confirmAddress, resetPassword } from "./accounts.js";
import { accepted, attempt, mistakes, register, request } from "./api.js";
import { OidcProvider } from "./oidc-provider.js";
import { Site } from "./site.js";

export const START = "mutation ($input: StartOidcInput) { startOidc(input: $input) { url flowKey } }";
export const AUTH = "token secondFactorTicket oidcLinkTicket viewer { user { username } }";
export const STALE = [{ code: "INVALID", field: "code" }];
export const ADDRESS_TAKEN = [{ code: "TAKEN", field: null }];

export const newAddress = () => `person-${randomBytes(4).toString("hex")}@example.org`;
export const verified = (email) => ({ email, email_verified: true });
export const errorCodes = ({ errors }) => errors?.map(({ extensions }) => extensions.code);

export const start = async (url, input, token) =>
  (await request(url, START, { variables: { input }, token })).startOidc;
export const login = (url, input) =>
  attempt(url, null, { field: "loginWithOidc", input, selection: AUTH });

export function assertNobodySignedIn({ data, cookie }) {
  const { token = null, viewer = null } = data?.payload ?? {};
  assert.deepEqual({ token, viewer, cookie }, { token: null, viewer: null, cookie: null });
}

export function assertRefused(reply, expected) {
  assert.deepEqual(mistakes(reply), expected);
  assertNobodySignedIn(reply);
  assert.equal(reply.data.payload.secondFactorTicket, null);
}

/** A site and its provider, with the steps of a sign-in. */
export async function openSite({ settings, ...providerOptions } = {}) {
  const provider = await OidcProvider.listen();
  const site = await Site.onSqlite({ ...provider.settings, ...settings });
  const url = await site.startNode();
  provider.admitClient(url, providerOptions);

  /** Resolves to the input of `loginWithOidc` or `linkOidc`. */
  async function authorize(subject, options, token) {
    const { url: authorizationUrl, flowKey } = await start(url, options, token);
    const { state, code } = await provider.visit(authorizationUrl, subject);
    return { flowKey, state, code };
  }
  const enter = async (subject, options, token) => login(url, await authorize(subject, options, token));
  return {
    provider,
    url,
    authorize,
    enter,
    accountReachedBy: async (subject) => accountOf(url, accepted(await enter(subject))),
    async verifiedMember() {
      const member = await register(url);
      await confirmAddress(site, url, member);
      return member;
    },
    resetPassword: (member, newPassword) => resetPassword(site, url, member, newPassword),
    async close() {
      await site.close();
      provider.close();
    },
  };
}
