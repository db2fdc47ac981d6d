import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { accepted } from "../api/errors.ts";
import { restartSession } from "../session/session.ts";
import { Form, Submit } from "../ui/Form.tsx";
import { CompleteLoginDocument, type AdmissionFragment } from "./account.generated.ts";
import { CodeField } from "./fields.tsx";
import { t } from "./strings.ts";

/**
 * How every way in ends. Give `admit` the mutation's payload, and it goes on to `next`. If the
 * account has a second factor, show `secondFactorForm` in place of your own until then.
 */
export function useAdmission(next: string, greeting = t.signedIn) {
  const [ticket, setTicket] = useState<string | null>(null);
  const [completeLogin] = useMutation(CompleteLoginDocument);

  function admit(payload: AdmissionFragment | undefined) {
    const { viewer, secondFactorTicket } = accepted(payload);
    if (viewer) restartSession(next, greeting(viewer.user.username));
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
