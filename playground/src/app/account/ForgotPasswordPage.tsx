import { useMutation, useQuery } from "@apollo/client/react";
import { useState } from "react";

import { accepted } from "../api/errors.ts";
import { useMailedReturnPath } from "../session/useSignIn.ts";
import { RequestPasswordResetDocument, SignInOptionsDocument } from "./account.generated.ts";
import { AccountLink, AccountPage, News } from "./AccountPage.tsx";
import { CaptchaForm } from "./CaptchaForm.tsx";
import { EmailField } from "./fields.tsx";
import { t } from "./strings.ts";

export function ForgotPasswordPage() {
  const options = useQuery(SignInOptionsDocument).data?.signInOptions;
  const [requestReset] = useMutation(RequestPasswordResetDocument);
  const [sentTo, setSentTo] = useState<string>();
  const returnPath = useMailedReturnPath();

  const footer = <AccountLink page="sign-in">{t.backToSignIn}</AccountLink>;
  return (
    <AccountPage title={t.resetTitle} intro={t.forgotIntro} footer={footer}>
      {sentTo ? (
        <News>{t.resetSent(sentTo)}</News>
      ) : (
        <CaptchaForm
          submitLabel={t.sendLink}
          onSubmit={async ({ text }, captcha) => {
            const input = { email: text("email"), captcha, returnPath };
            accepted((await requestReset({ variables: { input } })).data?.requestPasswordReset);
            setSentTo(input.email);
          }}
        >
          <EmailField autoFocus />
        </CaptchaForm>
      )}
      {options?.sendsMail === false && <p className="notice warning">{t.noMail}</p>}
    </AccountPage>
  );
}
