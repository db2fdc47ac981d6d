// Brings an account into the state that a test needs.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { TOTP } from "otpauth";

import { mutate, request } from "./api.js";
import { EVENT_DEADLINE } from "./settings.js";

/** Waits for a link to `/account/<page>`. With no SMTP server, mail lands in the data folder. */
export async function mailedLink(site, { email }, page) {
  const folder = join(site.dataFolder, "mail");
  const pattern = new RegExp(`^http\\S+/account/${page}\\S*#token=\\S+(?=\\n)`, "m");
  const deadline = AbortSignal.timeout(EVENT_DEADLINE.timeout);
  while (!deadline.aborted) {
    for (const name of await readdir(folder).catch(() => [])) {
      const mail = await readFile(join(folder, name), "utf8");
      const link = mail.startsWith(`To: ${email}\n`) && mail.match(pattern)?.[0];
      if (link) return link;
    }
    await sleep(20);
  }
  throw new Error(`No ${page} link came for ${email}.`);
}

/** Resolves to the token of the session that the reset makes. */
export async function resetPassword(site, url, member, newPassword) {
  await mutate(url, null, { field: "requestPasswordReset", input: { email: member.email } });
  const [, token] = (await mailedLink(site, member, "reset-password")).split("#token=");
  const input = { token, newPassword };
  return (await mutate(url, null, { field: "resetPassword", input, selection: "token" })).token;
}

export async function confirmAddress(site, url, member) {
  const [, token] = (await mailedLink(site, member, "confirm-email")).split("#token=");
  await mutate(url, null, { field: "confirmEmail", input: { token } });
}

export async function enableTotp(url, { token, password }) {
  const { secret } = await mutate(url, token, {
    field: "startTotp",
    input: { password },
    selection: "secret",
  });
  const app = new TOTP({ secret });
  const { recoveryCodes } = await mutate(url, token, {
    field: "enableTotp",
    input: { code: app.generate() },
    selection: "recoveryCodes",
  });
  // The current code is now spent, and the server allows one step of drift.
  const nextCode = () => app.generate({ timestamp: Date.now() + app.period * 1000 });
  return { recoveryCodes, nextCode };
}

/** What the holder of a token sees of their own account. */
export async function accountOf(url, { token }) {
  const query = `{ viewer {
    email user { username displayName }
    account { isEmailVerified hasPassword hasOidc recoveryCodesLeft }
  } }`;
  const { email, user, account } = (await request(url, query, { token })).viewer;
  return { email, ...user, ...account };
}
