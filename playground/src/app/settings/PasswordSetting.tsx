import { useMutation } from "@apollo/client/react";

import { NewPasswordField } from "../account/fields.tsx";
import { accepted } from "../api/errors.ts";
import { Choice, type FormValues } from "../ui/Form.tsx";
import { t as common } from "../ui/strings.ts";
import { toast } from "../ui/toast.ts";
import { ChangePasswordDocument } from "./credentials.generated.ts";
import { ProofButton } from "./ProofButton.tsx";
import { Setting } from "./Setting.tsx";
import { t } from "./strings.ts";

interface Props {
  hasPassword: boolean;
  pendingEmail: string | null;
}

export function PasswordSetting({ hasPassword, pendingEmail }: Props) {
  const [changePassword] = useMutation(ChangePasswordDocument);
  const label = hasPassword ? t.changePassword : t.setPassword;

  async function change(password: string | null, { text }: FormValues) {
    const keepPendingEmail = text("keepPendingEmail") || null;
    const input = { password, newPassword: text("newPassword"), keepPendingEmail };
    accepted((await changePassword({ variables: { input } })).data?.changePassword);
    toast(t.passwordSaved);
    if (pendingEmail && !keepPendingEmail) toast(t.pendingEmailDropped(pendingEmail));
  }

  const lastFields = (
    <>
      <NewPasswordField />
      {pendingEmail && (
        <Choice
          key={pendingEmail}
          name="keepPendingEmail"
          value={pendingEmail}
          label={t.keepPendingEmail(pendingEmail)}
          // Whoever replaces a password may be shutting out the one who asked for that address.
          defaultChecked={!hasPassword}
        />
      )}
    </>
  );
  const actions = (
    <ProofButton
      label={label}
      title={label}
      submitLabel={common.save}
      onSubmit={change}
      lastFields={lastFields}
    >
      <p>{t.passwordIntro}</p>
    </ProofButton>
  );
  return (
    <Setting title={t.password} actions={actions}>
      <p>{hasPassword ? t.hasPassword : t.none}</p>
    </Setting>
  );
}
