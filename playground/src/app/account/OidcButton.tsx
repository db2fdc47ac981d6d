import { useMutation } from "@apollo/client/react";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";

import { accepted } from "../api/errors.ts";
import { ActionButton } from "../ui/ActionButton.tsx";
import { StartOidcDocument } from "./account.generated.ts";
import { explainOutage } from "./explainOutage.ts";
import { saveFlow, type OidcFlow } from "./oidcFlow.ts";
import { t } from "./strings.ts";

type Props = Omit<OidcFlow, "flowKey"> & { children: ReactNode };

/** Leaves for the provider, which returns to `OidcPage`. */
export function OidcButton({ purpose, next, children }: Props) {
  const [startOidc] = useMutation(StartOidcDocument);

  async function leave() {
    const input = { reauthenticate: purpose === "sign-in-again" };
    const { data } = await startOidc({ variables: { input } }).catch(explainOutage(t.oidcDown));
    const { url, flowKey } = accepted(data?.startOidc);
    saveFlow({ flowKey, purpose, next });
    location.assign(url);
  }

  return (
    <ActionButton action={leave}>
      <KeyRound /> {children}
    </ActionButton>
  );
}
