import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { accepted } from "../api/errors.ts";
import { useReturnPath } from "../session/useSignIn.ts";
import { Form, Submit } from "../ui/Form.tsx";
import { ReleaseEmailDocument, ResetPasswordDocument } from "./account.generated.ts";
import { AccountLink, AccountPage, News, Problem } from "./AccountPage.tsx";
import { NewPasswordField } from "./fields.tsx";
import { RememberChoice, shouldRemember } from "./remember.tsx";
import { t } from "./strings.ts";
import { useAdmission, type Admitted } from "./useAdmission.tsx";
import { useSecrets } from "./useSecrets.ts";

export function ResetPasswordPage() {
  const { secrets, arrival } = useSecrets("hash");
  const token = secrets.get("token");
  const footer = <AccountLink page="forgot-password">{t.askForLink}</AccountLink>;
  return (
    <AccountPage title={t.resetTitle} intro={t.resetIntro} footer={footer}>
      {token ? <ResetForm key={arrival} token={token} /> : <Problem>{t.noToken}</Problem>}
    </AccountPage>
  );
}

/** The settings say what the reset removed, and offer to keep it. */
const pageOfRemovals = ({ account }: Admitted) =>
  account?.removedPhoneEnding || account?.hasRemovedOidc ? "/settings/account" : null;

function ResetForm({ token }: { token: string }) {
  const [resetPassword] = useMutation(ResetPasswordDocument);
  const [releaseEmail] = useMutation(ReleaseEmailDocument);
  const [isReleased, setIsReleased] = useState(false);
  const { admit, ticket, secondFactorForm } = useAdmission(useReturnPath(), {
    greeting: t.passwordReset,
    detour: pageOfRemovals,
  });
  if (isReleased) {
    return (
      <>
        <News>{t.released}</News>
        <AccountLink className="button primary" page="sign-up">
          {t.makeAccount}
        </AccountLink>
      </>
    );
  }
  if (ticket) {
    const release = async () => {
      accepted((await releaseEmail({ variables: { input: { ticket } } })).data?.releaseEmail);
      setIsReleased(true);
    };
    return (
      <>
        {secondFactorForm}
        <Form onSubmit={release}>
          <p className="small">{t.releaseIntro}</p>
          <Submit className="button">{t.notMyAccount}</Submit>
        </Form>
      </>
    );
  }
  return (
    <Form
      onSubmit={async ({ text }) => {
        const input = { token, newPassword: text("newPassword"), remember: shouldRemember() };
        admit((await resetPassword({ variables: { input } })).data?.resetPassword);
      }}
    >
      <NewPasswordField autoFocus />
      <RememberChoice />
      <Submit>{t.setPassword}</Submit>
    </Form>
  );
}
