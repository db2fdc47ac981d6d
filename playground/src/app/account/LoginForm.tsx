import { useMutation } from "@apollo/client/react";

import { LoginDocument, type AdmissionFragment } from "./account.generated.ts";
import { AccountLink } from "./AccountPage.tsx";
import { CaptchaForm } from "./CaptchaForm.tsx";
import { PasswordField, UsernameField } from "./fields.tsx";
import { RememberChoice, shouldRemember } from "./remember.tsx";
import { t } from "./strings.ts";

interface Props {
  admit: (payload: AdmissionFragment | undefined) => void;
  /** Signing in then also links the identity that it stands for. */
  oidcLinkTicket?: string;
}

export function LoginForm({ admit, oidcLinkTicket }: Props) {
  const [login] = useMutation(LoginDocument);
  return (
    <CaptchaForm
      submitLabel={oidcLinkTicket ? t.signInAndLink : t.signIn}
      onSubmit={async ({ text }, captcha) => {
        const input = {
          login: text("login"),
          password: text("password"),
          remember: shouldRemember(),
          captcha,
          oidcLinkTicket,
        };
        admit((await login({ variables: { input } })).data?.login);
      }}
    >
      <UsernameField name="login" label={t.login} hint={null} autoFocus />
      <PasswordField />
      <div className="row spread">
        <RememberChoice />
        <AccountLink className="small" page="forgot-password">
          {t.forgotPassword}
        </AccountLink>
      </div>
    </CaptchaForm>
  );
}
