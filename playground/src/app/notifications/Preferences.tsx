import { useMutation, useQuery } from "@apollo/client/react";

import { accepted } from "../api/errors.ts";
import { useEdits } from "../settings/useEdits.ts";
import { Choice, Form, Submit } from "../ui/Form.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { t as common } from "../ui/strings.ts";
import { toast } from "../ui/toast.ts";
import {
  NotificationGroupsDocument,
  SetNotificationPreferenceDocument,
} from "./notifications.generated.ts";
import { t } from "./strings.ts";

export function NotificationPreferences({ onSaved }: { onSaved?: () => void }) {
  const query = useQuery(NotificationGroupsDocument, { fetchPolicy: "network-only" });
  const groups = query.data?.viewer?.notificationGroups ?? [];
  const [setPreference] = useMutation(SetNotificationPreferenceDocument);
  const { values, edit, save } = useEdits(
    Object.fromEntries(groups.map(({ kind, isEnabled }) => [kind, isEnabled])),
  );

  async function send(edits: Partial<typeof values>) {
    for (const { kind } of groups) {
      const isEnabled = edits[kind];
      if (isEnabled === undefined) continue;
      const input = { kind, isEnabled };
      accepted((await setPreference({ variables: { input } })).data?.setNotificationPreference);
    }
    toast(t.saved);
    onSaved?.();
  }

  return (
    <QueryState query={query}>
      {() => (
        <Form onSubmit={() => save(send)}>
          <fieldset>
            <legend>{t.tellMeOf}</legend>
            {groups.map(({ kind }) => (
              <Choice
                key={kind}
                name={kind}
                label={t.kinds[kind]}
                checked={values[kind]}
                onChange={({ target }) => edit(kind, target.checked)}
              />
            ))}
          </fieldset>
          <div className="row">
            <Submit>{common.save}</Submit>
          </div>
        </Form>
      )}
    </QueryState>
  );
}
