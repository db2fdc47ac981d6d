import type { WebhookEvent } from "../../api/schema.generated.ts";
import { FormDialog } from "../../ui/Dialog.tsx";
import { Choice, Field } from "../../ui/Form.tsx";
import { t as common } from "../../ui/strings.ts";
import { t } from "./strings.ts";
import type { WebhookFragment } from "./webhooks.generated.ts";

const EVENTS = Object.keys(t.events) as WebhookEvent[];

interface Props {
  /** The one to edit. Without it, the dialog adds one. */
  webhook?: WebhookFragment;
  onSubmit: (fields: { url: string; events: WebhookEvent[] }) => Promise<unknown>;
  onClose: () => void;
}

export function WebhookDialog({ webhook, onSubmit, onClose }: Props) {
  return (
    <FormDialog
      title={webhook ? t.editTitle : t.add}
      submitLabel={webhook ? common.save : t.addSubmit}
      onSubmit={({ text, isChecked }) =>
        onSubmit({ url: text("url"), events: EVENTS.filter(isChecked) })
      }
      onClose={onClose}
    >
      <Field
        name="url"
        label={t.url}
        hint={t.urlHint}
        type="url"
        defaultValue={webhook?.url}
        required
      />
      <fieldset>
        <legend>{t.tellOf}</legend>
        {EVENTS.map((event) => (
          <Choice
            key={event}
            name={event}
            label={t.events[event]}
            defaultChecked={webhook?.events.includes(event)}
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}
