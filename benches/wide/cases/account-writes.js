import { TOTP } from "otpauth";

import { enableTotp, mailedLink } from "../../../tests/clients/support/accounts.js";
import { PASSWORD } from "../site/shape.js";
import { answer, ask, write } from "./acts.js";

const [AUTH, VIEWER] = ["token viewer { id }", "viewer { id }"];
const NEW_PASSWORD = "amber heron quince valley";
const API_TOKEN = { password: PASSWORD, name: "Bot", scopes: ["READ"] };

/** Each sample has an account of its own. */
const ofSpare = (arrange) => async (stage) => {
  const member = stage.spare();
  return [member, await arrange(stage, member)];
};
const ofVisitor = (arrange) => async (stage) => [null, await arrange(stage)];
const withPassword = (input) => ofSpare(() => ({ password: PASSWORD, ...input }));

const mailedToken = async (stage, member, page) => (await mailedLink(stage.site, member, page)).split("#token=")[1];
const newPhone = (stage) => `+86138${String(stage.serial()).padStart(8, "0")}`;
const login = (stage, { email }) => stage.change(null, "login", { login: email, password: PASSWORD }, "secondFactorTicket");
const recoveryCode = async (stage, member) => (await enableTotp(stage.url, member)).recoveryCodes[0];
const withBothFactors = ofSpare(async (stage, member) => ({ password: PASSWORD, code: await recoveryCode(stage, member) }));

async function provenPhone(stage) {
  const phone = newPhone(stage);
  await stage.change(null, "requestPhoneCode", { phone });
  return { phone, code: stage.phoneCodes.get(phone) };
}

async function visitProvider(stage) {
  const { url, flowKey } = await stage.change(null, "startOidc", {}, "url flowKey");
  const { state, code } = await stage.provider.visit(url, stage.provider.addPerson());
  return { flowKey, state, code };
}

const leaving = (posts) => ofSpare(async (stage, member) => {
  await answer(stage, member, await ask(stage, member));
  return { password: PASSWORD, posts };
});

export const accountWrites = [
  write("register", AUTH, ofVisitor((stage) => {
    const username = `newcomer${stage.serial()}`;
    return { username, email: `${username}@example.com`, password: PASSWORD };
  })),
  write("login", AUTH, ofVisitor((stage) => ({ login: stage.spare().email, password: PASSWORD }))),
  write("completeLogin", AUTH, ofVisitor(async (stage) => {
    const member = stage.spare();
    const code = await recoveryCode(stage, member);
    return { code, ticket: (await login(stage, member)).secondFactorTicket };
  })),
  write("logout", "", ofSpare(() => undefined)),
  write("createCaptcha", "key imageUrl", ofVisitor(() => undefined)),
  write("changePassword", VIEWER, withPassword({ newPassword: NEW_PASSWORD })),
  write("requestPasswordReset", "", ofVisitor((stage) => ({ email: stage.spare().email }))),
  write("resetPassword", AUTH, ofVisitor(async (stage) => {
    const member = stage.spare();
    await stage.change(null, "requestPasswordReset", { email: member.email });
    return { token: await mailedToken(stage, member, "reset-password"), newPassword: NEW_PASSWORD };
  })),
  write("resendConfirmation", VIEWER, ofSpare(() => undefined)),
  write("confirmEmail", VIEWER, ofSpare(async (stage, member) => {
    await stage.change(member, "resendConfirmation");
    return { token: await mailedToken(stage, member, "confirm-email") };
  })),
  write("releaseEmail", "", ofSpare(async (stage, member) => {
    await enableTotp(stage.url, member);
    await stage.change(null, "requestPasswordReset", { email: member.email });
    const reset = { token: await mailedToken(stage, member, "reset-password"), newPassword: NEW_PASSWORD };
    return { ticket: (await stage.change(null, "resetPassword", reset, "secondFactorTicket")).secondFactorTicket };
  })),
  write("changeEmail", VIEWER, ofSpare((_, { email }) => ({ password: PASSWORD, email: `new-${email}` }))),
  write("requestPhoneCode", "phone", ofVisitor((stage) => ({ phone: newPhone(stage) }))),
  write("loginWithPhone", AUTH, ofVisitor(provenPhone)),
  write("changePhone", VIEWER, ofSpare(async (stage) => ({ password: PASSWORD, ...(await provenPhone(stage)) }))),
  write("removeSignInMethod", VIEWER, ofSpare(async (stage, member) => {
    await stage.change(member, "changePhone", { password: PASSWORD, ...(await provenPhone(stage)) });
    return { password: PASSWORD, method: "PHONE" };
  })),
  write("startOidc", "url flowKey", ofVisitor(() => ({}))),
  write("loginWithOidc", AUTH, ofVisitor(visitProvider)),
  write("linkOidc", VIEWER, ofSpare(async (stage) => ({ password: PASSWORD, ...(await visitProvider(stage)) }))),
  write("startTotp", "secret url", withPassword()),
  write("enableTotp", "recoveryCodes", ofSpare(async (stage, member) => {
    const { secret } = await stage.change(member, "startTotp", { password: PASSWORD }, "secret");
    return { code: new TOTP({ secret }).generate() };
  })),
  write("disableTotp", VIEWER, withBothFactors),
  write("renewRecoveryCodes", "recoveryCodes", withBothFactors),
  write("createApiToken", "token", withPassword(API_TOKEN)),
  write("revokeSignIn", VIEWER, ofSpare(async (stage, member) => (await stage.change(member, "createApiToken", API_TOKEN, "apiToken { id }")).apiToken)),
  write("revokeOtherSessions", VIEWER, ofSpare(async (stage, member) => void (await login(stage, member)))),
  write("exportData", "url", withPassword()),
  write("deleteAccount, anonymising", "", leaving("ANONYMIZE")),
  write("deleteAccount, purging", "", leaving("PURGE")),
];
