import { useMutation } from "@apollo/client/react";
import { RefreshCw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { flushSync } from "react-dom";

import { accepted, isRefusedWith } from "../api/errors.ts";
import type { CaptchaInput } from "../api/schema.generated.ts";
import { ActionButton } from "../ui/ActionButton.tsx";
import { Field, Form, Submit, type FormValues } from "../ui/Form.tsx";
import { CreateCaptchaDocument } from "./account.generated.ts";
import { t } from "./strings.ts";

import "./account.css";

interface Props {
  submitLabel: string;
  onSubmit: (values: FormValues, captcha: CaptchaInput | null) => Promise<unknown>;
  children: ReactNode;
}

/** A form that grows a captcha once the server asks for one. */
export function CaptchaForm({ submitLabel, onSubmit, children }: Props) {
  const [createCaptcha] = useMutation(CreateCaptchaDocument);
  const [captcha, setCaptcha] = useState<{ key: string; imageUrl: string }>();

  async function renew() {
    const created = accepted((await createCaptcha()).data?.createCaptcha);
    // The field must be on the page before the form looks for where the mistake belongs.
    flushSync(() => setCaptcha(created));
  }

  async function submit(values: FormValues) {
    try {
      await onSubmit(values, captcha ? { key: captcha.key, text: values.text("captcha") } : null);
    } catch (error) {
      // A picture allows one try, whatever went wrong. That is the error to show, not the renewal's.
      if (captcha) await renew().catch(console.warn);
      else if (isRefusedWith(error, "CAPTCHA_REQUIRED")) await renew();
      throw error;
    }
  }

  return (
    <Form onSubmit={submit}>
      {children}
      {captcha && (
        <>
          <div className="row">
            <img className="captcha" src={captcha.imageUrl} alt={t.captchaPicture} />
            <ActionButton className="button quiet small" action={renew}>
              <RefreshCw /> {t.newPicture}
            </ActionButton>
          </div>
          <Field
            key={captcha.key}
            name="captcha"
            label={t.captcha}
            inputMode="numeric"
            autoComplete="off"
            required
          />
        </>
      )}
      <Submit>{submitLabel}</Submit>
    </Form>
  );
}
