import { useReturnPath } from "../session/useSignIn.ts";
import { AccountLink, AccountPage } from "./AccountPage.tsx";
import { LoginForm } from "./LoginForm.tsx";
import { OtherWaysIn } from "./OtherWaysIn.tsx";
import { t } from "./strings.ts";
import { useAdmission } from "./useAdmission.tsx";

export function SignInPage() {
  const { admit, secondFactorForm } = useAdmission(useReturnPath());
  if (secondFactorForm) return <AccountPage title={t.signIn}>{secondFactorForm}</AccountPage>;

  const footer = (
    <>
      {t.noAccount} <AccountLink page="sign-up">{t.makeAccount}</AccountLink>
    </>
  );
  return (
    <AccountPage title={t.signIn} footer={footer}>
      <LoginForm admit={admit} />
      <OtherWaysIn />
    </AccountPage>
  );
}
