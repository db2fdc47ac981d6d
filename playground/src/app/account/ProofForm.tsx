import { useQuery } from "@apollo/client/react";
import { useState, type ReactNode } from "react";
import { Link, useLocation } from "react-router";

import { isRefusedWith } from "../api/errors.ts";
import { Form, type FormValues } from "../ui/Form.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { WaysInDocument } from "./account.generated.ts";
import { PasswordField } from "./fields.tsx";
import { t } from "./strings.ts";

interface Props {
  /** The password is null for an account that has none. */
  onSubmit: (password: string | null, values: FormValues) => Promise<unknown>;
  actions: ReactNode;
  /** Where to come back to after signing in again. By default, this page. */
  returnPath?: string;
  children?: ReactNode;
  /** Fields that follow the password. */
  lastFields?: ReactNode;
}

/** For changes that need the password or, if the account has none, a fresh sign-in. */
export function ProofForm({ onSubmit, actions, returnPath, children, lastFields }: Props) {
  const query = useQuery(WaysInDocument);
  const hasPassword = query.data?.viewer?.account?.hasPassword;
  const [mustSignIn, setMustSignIn] = useState(false);
  const { pathname } = useLocation();

  async function submit(values: FormValues) {
    try {
      await onSubmit(hasPassword ? values.text("password") : null, values);
    } catch (error) {
      setMustSignIn(isRefusedWith(error, "SIGN_IN_AGAIN"));
      throw error;
    }
  }

  const search = new URLSearchParams({ next: returnPath ?? pathname }).toString();
  return (
    <QueryState query={query}>
      {() => (
        <Form onSubmit={submit}>
          {children}
          {hasPassword && <PasswordField label={t.currentPassword} />}
          {lastFields}
          {mustSignIn && (
            <Link to={{ pathname: "/account/sign-in-again", search }}>{t.signInAgain}</Link>
          )}
          <div className="row end">{actions}</div>
        </Form>
      )}
    </QueryState>
  );
}
