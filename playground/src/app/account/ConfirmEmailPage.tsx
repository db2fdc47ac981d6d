import { useMutation } from "@apollo/client/react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";

import { accepted } from "../api/errors.ts";
import { paths } from "../paths.ts";
import { otherTabs, useViewer } from "../session/session.ts";
import { useReturnPath } from "../session/useSignIn.ts";
import { Form, Submit } from "../ui/Form.tsx";
import { t as common } from "../ui/strings.ts";
import { toast } from "../ui/toast.ts";
import { ConfirmEmailDocument } from "./account.generated.ts";
import { AccountPage, News, Problem } from "./AccountPage.tsx";
import { t } from "./strings.ts";
import { useSecrets } from "./useSecrets.ts";

export function ConfirmEmailPage() {
  const { secrets, arrival } = useSecrets("hash");
  const token = secrets.get("token");
  return (
    <AccountPage title={t.confirmTitle}>
      {token ? <Confirmation key={arrival} token={token} /> : <Problem>{t.noToken}</Problem>}
    </AccountPage>
  );
}

/** Waits for a press, since mail scanners open links. */
function Confirmation({ token }: { token: string }) {
  const viewer = useViewer();
  const [confirmEmail, { data }] = useMutation(ConfirmEmailDocument, {
    variables: { input: { token } },
  });
  const [isConfirmed, setIsConfirmed] = useState(false);
  const next = useReturnPath();
  const navigate = useNavigate();

  async function confirm() {
    accepted((await confirmEmail()).data?.confirmEmail);
    // The tab where they signed up is still waiting for this.
    otherTabs.postMessage("changed");
    if (viewer && next !== "/") {
      toast(t.confirmed);
      await navigate(next, { replace: true });
    } else {
      setIsConfirmed(true);
    }
  }

  if (isConfirmed) {
    return (
      <>
        <News>{t.confirmed}</News>
        <Link className="button primary" to={viewer ? "/" : paths.signIn(next)}>
          {viewer ? common.goHome : t.signIn}
        </Link>
      </>
    );
  }
  return (
    <Form onSubmit={confirm}>
      <p>{t.confirmIntro}</p>
      <Submit>{t.confirm}</Submit>
      {data?.confirmEmail.userErrors.length ? (
        <Link to="/settings/account">{t.askForLink}</Link>
      ) : null}
    </Form>
  );
}
