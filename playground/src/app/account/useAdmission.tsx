import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { accepted } from "../api/errors.ts";
import { restartSession, useViewer } from "../session/session.ts";
import { Form, Submit } from "../ui/Form.tsx";
import { CompleteLoginDocument, type AdmissionFragment } from "./account.generated.ts";
import { CodeField } from "./fields.tsx";
import { t } from "./strings.ts";

export type Admitted = NonNullable<AdmissionFragment["viewer"]>;

interface Options {
  greeting?: (username: string) => string;
  /** A page that this member must see in place of `next`, if there is one. */
  detour?: (viewer: Admitted) => string | null;
}

/**
 * How every way in ends. Give `admit` the mutation's payload, and it goes on to `next`. If the
 * account has a second factor, show `secondFactorForm` in place of your own until then.
 */
export function useAdmission(next: string, { greeting = t.signedIn, detour }: Options = {}) {
  const [ticket, setTicket] = useState<string | null>(null);
  const [completeLogin] = useMutation(CompleteLoginDocument);
  const before = useViewer();

  function enter(viewer: Admitted) {
    // `next` may be a page for changing or deleting the account that was signed in before.
    const isSomeoneElse = before !== null && before.id !== viewer.id;
    const path = detour?.(viewer) ?? (isSomeoneElse ? "/" : next);
    restartSession(path, greeting(viewer.user.username));
  }

  function admit(payload: AdmissionFragment | undefined) {
    const { viewer, secondFactorTicket } = accepted(payload);
    if (viewer) enter(viewer);
    else setTicket(secondFactorTicket);
  }

  const secondFactorForm = ticket !== null && (
    <Form
      key={ticket}
      onSubmit={async ({ text }) => {
        const input = { ticket, code: text("code") };
        admit((await completeLogin({ variables: { input } })).data?.completeLogin);
      }}
    >
      <CodeField autoFocus />
      <Submit>{t.verify}</Submit>
      <button type="button" className="button quiet" onClick={() => setTicket(null)}>
        {t.startAgain}
      </button>
    </Form>
  );

  return { admit, ticket, secondFactorForm: secondFactorForm || null };
}
