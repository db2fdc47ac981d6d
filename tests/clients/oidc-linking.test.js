// Which account an identity may be linked to, and may sign in to again.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { accountOf, enableTotp } from "./support/accounts.js";
import { accepted, attempt, mutate, register, request } from "./support/api.js";
import { assertRefused, AUTH, openSite, verified } from "./support/oidc-site.js";

const NEW_PASSWORD = "saison kettle walrus ninety";
const CONFLICT = [{ code: "CONFLICT", field: null }];
const BAD_TICKET = [{ code: "INVALID", field: "oidcLinkTicket" }];

describe("linking an identity", () => {
  let site, provider, url;
  before(async () => ({ provider, url } = site = await openSite()));
  after(() => site?.close());

  const login = ({ username, password }, oidcLinkTicket) =>
    attempt(url, null, { field: "login", input: { login: username, password, oidcLinkTicket }, selection: AUTH });
  const ticketFor = async ({ email }) =>
    (await site.enter(provider.addPerson({ email }))).data.payload.oidcLinkTicket;
  const isLinked = async (member) => (await accountOf(url, member)).hasOidc;
  const isRemoved = async ({ token }) =>
    (await request(url, "{ viewer { account { hasRemovedOidc } } }", { token })).viewer.account.hasRemovedOidc;

  it("takes a ticket only for the account that it was made for", async () => {
    const [member, bystander] = [await register(url), await register(url)];
    const ticket = await ticketFor(member);

    assertRefused(await login(bystander, ticket), BAD_TICKET);
    assert.equal(await isLinked(bystander), false);
    accepted(await login(member, ticket));
    assertRefused(await login(member, ticket), BAD_TICKET);
  });

  it("takes no ticket from before a new password", async () => {
    const member = await register(url);
    const ticket = await ticketFor(member);
    await site.resetPassword(member, NEW_PASSWORD);
    assertRefused(await login({ ...member, password: NEW_PASSWORD }, ticket), BAD_TICKET);
  });

  it("can start again after a stop at the second factor", async () => {
    const member = await register(url);
    const { recoveryCodes } = await enableTotp(url, member);
    const offer = await ticketFor(member);
    accepted(await login(member, offer));

    const ticket = accepted(await login(member, offer)).secondFactorTicket;
    await mutate(url, null, { field: "completeLogin", input: { ticket, code: recoveryCodes[0] } });
    assert.equal(await isLinked(member), true);
  });

  it("by a verified address waits for the second factor", async () => {
    const member = await site.verifiedMember();
    const { recoveryCodes } = await enableTotp(url, member);
    const ticket = accepted(await site.enter(provider.addPerson(verified(member.email)))).secondFactorTicket;
    assert.equal(await isLinked(member), false);

    await mutate(url, null, { field: "completeLogin", input: { ticket, code: recoveryCodes[0] } });
    assert.equal(await isLinked(member), true);
  });

  /** A member whose link, made by their address, a reset has just removed. */
  async function afterReset() {
    const member = await site.verifiedMember();
    const subject = provider.addPerson(verified(member.email));
    accepted(await site.enter(subject));
    const token = await site.resetPassword(member, NEW_PASSWORD);
    return { subject, member: { ...member, token, password: NEW_PASSWORD } };
  }

  it("is undone by a reset, until the new password is given", async () => {
    const { subject, member } = await afterReset();
    assert.deepEqual([await isLinked(member), await isRemoved(member)], [false, true]);

    const reply = await site.enter(subject);
    assertRefused(reply, CONFLICT);
    accepted(await login(member, reply.data.payload.oidcLinkTicket));
    assert.equal(await isRemoved(member), false);
    assert.equal((await site.accountReachedBy(subject)).username, member.username);
  });

  it("does not come back by the address once the owner has given it up", async () => {
    const { subject, member } = await afterReset();
    const input = { password: member.password, method: "OIDC" };
    await mutate(url, member.token, { field: "removeSignInMethod", input });

    assert.equal(await isRemoved(member), false);
    assertRefused(await site.enter(subject), [{ code: "TAKEN", field: null }]);
  });

  it("lets only a member's own identity sign them in again", async () => {
    const [own, another] = [provider.addPerson(), provider.addPerson()];
    const { token, viewer } = accepted(await site.enter(own));
    accepted(await site.enter(another));
    const again = (subject) => site.enter(subject, { reauthenticate: true }, token);

    assertRefused(await again(another), CONFLICT);
    assertRefused(await again(provider.addPerson()), CONFLICT);
    assert.deepEqual(accepted(await again(own)).viewer, viewer);
  });
});
