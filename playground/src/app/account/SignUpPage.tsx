import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { newClientKey } from "../api/clientKey.ts";
import { useSession } from "../session/session.ts";
import { useMailedReturnPath, useReturnPath } from "../session/useSignIn.ts";
import { RegisterDocument } from "./account.generated.ts";
import { AccountLink, AccountPage } from "./AccountPage.tsx";
import { CaptchaForm } from "./CaptchaForm.tsx";
import { EmailField, NewPasswordField, UsernameField } from "./fields.tsx";
import { OtherWaysIn } from "./OtherWaysIn.tsx";
import { RememberChoice, shouldRemember } from "./remember.tsx";
import { t } from "./strings.ts";
import { useAdmission } from "./useAdmission.tsx";

export function SignUpPage() {
  const { name, description } = useSession().siteSettings;
  const [register] = useMutation(RegisterDocument);
  // If a reply is lost, another try signs in to the account that the first one made.
  const [clientKey] = useState(newClientKey);
  const returnPath = useMailedReturnPath();
  const { admit, secondFactorForm } = useAdmission(useReturnPath());
  if (secondFactorForm) return <AccountPage title={t.signIn}>{secondFactorForm}</AccountPage>;

  const footer = (
    <>
      {t.hasAccount} <AccountLink page="sign-in">{t.useAccount}</AccountLink>
    </>
  );
  return (
    <AccountPage title={t.join(name)} intro={description} footer={footer}>
      <CaptchaForm
        submitLabel={t.signUp}
        onSubmit={async ({ text }, captcha) => {
          const input = {
            username: text("username"),
            email: text("email"),
            password: text("password"),
            remember: shouldRemember(),
            clientKey,
            captcha,
            returnPath,
          };
          admit((await register({ variables: { input } })).data?.register);
        }}
      >
        <UsernameField autoFocus />
        <EmailField hint={t.emailHint} />
        <NewPasswordField name="password" label={t.password} />
        <RememberChoice />
      </CaptchaForm>
      <OtherWaysIn />
    </AccountPage>
  );
}
