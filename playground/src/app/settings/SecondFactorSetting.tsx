import { useMutation } from "@apollo/client/react";
import { QRCodeSVG } from "qrcode.react";
import { useState } from "react";

import { CodeField } from "../account/fields.tsx";
import { accepted } from "../api/errors.ts";
import { FormDialog } from "../ui/Dialog.tsx";
import type { FormValues } from "../ui/Form.tsx";
import { SecretDialog } from "../ui/SecretDialog.tsx";
import { toast } from "../ui/toast.ts";
import {
  DisableTotpDocument,
  EnableTotpDocument,
  RenewRecoveryCodesDocument,
  StartTotpDocument,
} from "./credentials.generated.ts";
import { ProofButton } from "./ProofButton.tsx";
import { Setting } from "./Setting.tsx";
import { t } from "./strings.ts";

export function SecondFactorSetting(props: { hasTotp: boolean; recoveryCodesLeft: number }) {
  const { hasTotp, recoveryCodesLeft } = props;
  const [codes, setCodes] = useState<string[]>();
  const title = (
    <>
      {t.secondFactor} {hasTotp && <span className="badge accent">{t.on}</span>}
    </>
  );
  const actions = (
    <>
      {hasTotp ? <Manage onCodes={setCodes} /> : <SetUp onCodes={setCodes} />}
      {codes && (
        <SecretDialog
          title={t.recoveryCodes}
          intro={t.recoveryCodesIntro}
          secret={codes.join("\n")}
          fileName="recovery-codes.txt"
          onClose={() => setCodes(undefined)}
        />
      )}
    </>
  );
  return (
    <Setting title={title} actions={actions}>
      <p>{hasTotp ? t.codesLeft(recoveryCodesLeft) : t.secondFactorIntro}</p>
    </Setting>
  );
}

interface Props {
  onCodes: (recoveryCodes: string[]) => void;
}

function SetUp({ onCodes }: Props) {
  const [startTotp, { data, reset }] = useMutation(StartTotpDocument);
  const [enableTotp] = useMutation(EnableTotpDocument);
  const { secret, url } = data?.startTotp ?? {};

  async function start(password: string | null) {
    accepted((await startTotp({ variables: { input: { password } } })).data?.startTotp);
  }

  async function enable({ text }: FormValues) {
    const input = { code: text("code") };
    onCodes(accepted((await enableTotp({ variables: { input } })).data?.enableTotp).recoveryCodes);
  }

  return (
    <>
      <ProofButton label={t.setUp} title={t.secondFactor} submitLabel={t.next} onSubmit={start}>
        <p>{t.setUpIntro}</p>
      </ProofButton>
      {url && (
        <FormDialog title={t.scanTitle} submitLabel={t.turnOn} onSubmit={enable} onClose={reset}>
          <QRCodeSVG className="qr-code" value={url} size={184} marginSize={4} title={t.qrCode} />
          <p>{t.typeKey}</p>
          <code className="copyable">{secret}</code>
          <CodeField hint={t.firstCodeHint} inputMode="numeric" />
        </FormDialog>
      )}
    </>
  );
}

function Manage({ onCodes }: Props) {
  const [renewCodes] = useMutation(RenewRecoveryCodesDocument);
  const [disableTotp] = useMutation(DisableTotpDocument);

  async function renew(password: string | null, { text }: FormValues) {
    const { data } = await renewCodes({ variables: { input: { password, code: text("code") } } });
    onCodes(accepted(data?.renewRecoveryCodes).recoveryCodes);
  }

  async function disable(password: string | null, { text }: FormValues) {
    const { data } = await disableTotp({ variables: { input: { password, code: text("code") } } });
    accepted(data?.disableTotp);
    toast(t.secondFactorOff);
  }

  return (
    <>
      <ProofButton label={t.renewCodes} title={t.renewCodes} submitLabel={t.next} onSubmit={renew}>
        <p>{t.renewCodesIntro}</p>
        <CodeField />
      </ProofButton>
      <ProofButton label={t.turnOff} title={t.turnOffTitle} onSubmit={disable} isDangerous>
        <CodeField />
      </ProofButton>
    </>
  );
}
