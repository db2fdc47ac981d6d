import { useMutation } from "@apollo/client/react";

import { EmailField } from "../account/fields.tsx";
import { t as words } from "../account/strings.ts";
import { useConfirmationMail } from "../account/useConfirmationMail.ts";
import { accepted } from "../api/errors.ts";
import { ActionButton } from "../ui/ActionButton.tsx";
import { toast } from "../ui/toast.ts";
import { ChangeEmailDocument, ResendConfirmationDocument } from "./credentials.generated.ts";
import { ProofButton } from "./ProofButton.tsx";
import { Setting } from "./Setting.tsx";
import { t } from "./strings.ts";

interface Props {
  email: string | null;
  pendingEmail: string | null;
  isEmailVerified: boolean;
  sendsMail: boolean;
}

export function EmailSetting({ email, pendingEmail, isEmailVerified, sendsMail }: Props) {
  const [changeEmail] = useMutation(ChangeEmailDocument);
  const [resendConfirmation] = useMutation(ResendConfirmationDocument);
  const { status } = useConfirmationMail();
  const unconfirmed = pendingEmail ?? (isEmailVerified ? null : email);

  async function change(password: string | null, address: string) {
    const input = { password, email: address };
    const { viewer } = accepted((await changeEmail({ variables: { input } })).data?.changeEmail);
    if (!viewer?.account?.pendingEmail) toast(t.emailKept);
  }

  const resend = async () => accepted((await resendConfirmation()).data?.resendConfirmation);

  const actions = (
    <>
      {unconfirmed && <ActionButton action={resend}>{t.resend}</ActionButton>}
      {pendingEmail && email && (
        <ProofButton
          label={t.keepEmail}
          title={t.keepEmail}
          onSubmit={(password) => change(password, email)}
        >
          <p>{t.keepEmailIntro(email)}</p>
        </ProofButton>
      )}
      <ProofButton
        label={email ? t.changeEmail : t.addEmail}
        title={email ? t.changeEmail : t.addEmail}
        submitLabel={t.sendLink}
        onSubmit={(password, { text }) => change(password, text("email"))}
      >
        <EmailField label={t.newEmail} hint={t.newEmailHint} />
      </ProofButton>
    </>
  );

  return (
    <Setting title={t.email} actions={actions}>
      <p>
        {email ?? t.none}{" "}
        {email && (
          <span className={isEmailVerified ? "badge accent" : "badge warning"}>
            {isEmailVerified ? t.confirmed : t.unconfirmed}
          </span>
        )}
      </p>
      {pendingEmail && <p>{t.pendingEmail(pendingEmail)}</p>}
      <div role="status">
        {unconfirmed && !sendsMail && <p>{t.noMail}</p>}
        {unconfirmed && sendsMail && status && (
          <p className={status === "REFUSED" ? "notice danger" : undefined}>
            {words.mailStatus[status](unconfirmed)}
          </p>
        )}
      </div>
    </Setting>
  );
}
