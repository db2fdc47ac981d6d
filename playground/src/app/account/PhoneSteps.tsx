import { useMutation } from "@apollo/client/react";
import { useState, type ReactNode } from "react";

import { accepted } from "../api/errors.ts";
import { Field } from "../ui/Form.tsx";
import { RequestPhoneCodeDocument } from "./account.generated.ts";
import { CaptchaForm } from "./CaptchaForm.tsx";
import { explainOutage } from "./explainOutage.ts";
import { CodeField } from "./fields.tsx";
import { t } from "./strings.ts";

interface Props {
  /** The only number that may be used. */
  fixedPhone?: string;
  /** The form that spends the code. It must show `codeField`. */
  children: (phone: string, codeField: ReactNode) => ReactNode;
}

/** Asks for a number and sends it a code. */
export function PhoneSteps({ fixedPhone, children }: Props) {
  const [requestCode] = useMutation(RequestPhoneCodeDocument);
  const [{ phone, isSent }, setStep] = useState({ phone: fixedPhone ?? "", isSent: false });

  if (isSent) {
    const hint = (
      <>
        {t.codeSent(phone)}{" "}
        <button
          type="button"
          className="link-button"
          onClick={() => setStep({ phone, isSent: false })}
        >
          {t.noCode}
        </button>
      </>
    );
    return children(phone, <CodeField hint={hint} inputMode="numeric" autoFocus />);
  }
  return (
    <CaptchaForm
      submitLabel={t.sendCode}
      onSubmit={async ({ text }, captcha) => {
        const input = { phone: text("phone"), captcha };
        const { data } = await requestCode({ variables: { input } }).catch(
          explainOutage(t.codeNotSent),
        );
        const sent = accepted(data?.requestPhoneCode);
        setStep({ phone: sent.phone ?? input.phone, isSent: true });
      }}
    >
      <Field
        name="phone"
        label={t.phone}
        hint={!fixedPhone && t.phoneHint}
        type="tel"
        autoComplete="tel"
        defaultValue={phone}
        readOnly={Boolean(fixedPhone)}
        required
        autoFocus
      />
    </CaptchaForm>
  );
}
