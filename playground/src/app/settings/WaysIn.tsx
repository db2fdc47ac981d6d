// The phone and the provider: what an account can be signed in to with, beside a password.

import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { OidcButton } from "../account/OidcButton.tsx";
import { PhoneSteps } from "../account/PhoneSteps.tsx";
import { ProofForm } from "../account/ProofForm.tsx";
import { accepted } from "../api/errors.ts";
import type { ChangePhoneInput, SignInMethod } from "../api/schema.generated.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Submit } from "../ui/Form.tsx";
import { t as common } from "../ui/strings.ts";
import { toast } from "../ui/toast.ts";
import { ChangePhoneDocument, RemoveSignInMethodDocument } from "./credentials.generated.ts";
import { ProofButton } from "./ProofButton.tsx";
import { Setting } from "./Setting.tsx";
import { t } from "./strings.ts";

interface PhoneProps {
  phone: string | null;
  /** That of a number which a password reset removed. */
  removedEnding: string | null;
  isOffered: boolean;
}

export function PhoneSetting({ phone, removedEnding, isOffered }: PhoneProps) {
  const [changePhone] = useMutation(ChangePhoneDocument);
  const [isChanging, setIsChanging] = useState(false);
  if (!phone && !removedEnding && !isOffered) return null;
  const label = phone ? t.changePhone : removedEnding ? t.keepPhone : t.addPhone;

  async function change(input: ChangePhoneInput) {
    accepted((await changePhone({ variables: { input } })).data?.changePhone);
    setIsChanging(false);
    toast(t.phoneSaved);
  }

  const actions = (
    <>
      {phone && <RemoveButton method="PHONE" label={t.removePhone} />}
      {removedEnding && <RemoveButton method="PHONE" label={t.forgetPhone} intro={t.forgetIntro} />}
      {isOffered && (
        <button className="button" onClick={() => setIsChanging(true)}>
          {label}
        </button>
      )}
      {isChanging && (
        <Dialog title={label} onClose={() => setIsChanging(false)}>
          <PhoneSteps>
            {(phone, codeField) => (
              <ProofForm
                onSubmit={(password, { text }) => change({ password, phone, code: text("code") })}
                actions={<Submit>{common.save}</Submit>}
              >
                {codeField}
              </ProofForm>
            )}
          </PhoneSteps>
        </Dialog>
      )}
    </>
  );
  return (
    <Setting title={t.phone} actions={actions}>
      {removedEnding ? (
        <p className="notice warning">{t.phoneRemoved(removedEnding)}</p>
      ) : (
        <p>{phone ?? t.none}</p>
      )}
    </Setting>
  );
}

interface ProviderProps {
  isLinked: boolean;
  /** By a password reset. */
  isRemoved: boolean;
  provider: string | null;
}

export function ProviderSetting({ isLinked, isRemoved, provider }: ProviderProps) {
  if (!isLinked && !isRemoved && !provider) return null;
  const actions = (
    <>
      {isLinked && <RemoveButton method="OIDC" label={t.unlink} />}
      {isRemoved && <RemoveButton method="OIDC" label={t.forgetLink} intro={t.forgetIntro} />}
      {!isLinked && provider && (
        <OidcButton purpose="link" next="/settings/account">
          {isRemoved ? t.keepLink : t.link}
        </OidcButton>
      )}
    </>
  );
  return (
    <Setting title={provider ?? t.singleSignOn} actions={actions}>
      {isRemoved ? (
        <p className="notice warning">{t.linkRemoved}</p>
      ) : (
        <p>{isLinked ? t.isLinked : t.isNotLinked}</p>
      )}
    </Setting>
  );
}

function RemoveButton(props: { method: SignInMethod; label: string; intro?: string }) {
  const { method, label, intro = t.removeWayInIntro } = props;
  const [removeMethod] = useMutation(RemoveSignInMethodDocument);

  async function remove(password: string | null) {
    const input = { password, method };
    accepted((await removeMethod({ variables: { input } })).data?.removeSignInMethod);
    toast(t.wayInRemoved);
  }

  return (
    <ProofButton label={label} title={label} onSubmit={remove} isDangerous>
      <p>{intro}</p>
    </ProofButton>
  );
}
