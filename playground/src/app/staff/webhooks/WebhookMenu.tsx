import { useMutation } from "@apollo/client/react";
import { KeyRound, Pause, Pencil, Play, Trash2 } from "lucide-react";
import { useState } from "react";

import { accepted } from "../../api/errors.ts";
import type { UpdateWebhookInput } from "../../api/schema.generated.ts";
import { ActionButton } from "../../ui/ActionButton.tsx";
import { FormDialog } from "../../ui/Dialog.tsx";
import { Menu } from "../../ui/Menu.tsx";
import { SecretDialog } from "../../ui/SecretDialog.tsx";
import { t as common } from "../../ui/strings.ts";
import { t } from "./strings.ts";
import { WebhookDialog } from "./WebhookDialog.tsx";
import {
  DeleteWebhookDocument,
  UpdateWebhookDocument,
  type WebhookFragment,
} from "./webhooks.generated.ts";

export function WebhookMenu({ webhook }: { webhook: WebhookFragment }) {
  const { id: webhookId, url, isEnabled } = webhook;
  const [dialog, setDialog] = useState<"edit" | "renew" | "delete">();
  const [updateWebhook, { data, reset }] = useMutation(UpdateWebhookDocument);
  const [deleteWebhook, { client }] = useMutation(DeleteWebhookDocument);
  const secret = data?.updateWebhook.secret;
  const close = () => setDialog(undefined);

  async function update(changes: Omit<UpdateWebhookInput, "webhookId">) {
    const input = { webhookId, ...changes };
    accepted((await updateWebhook({ variables: { input } })).data?.updateWebhook);
  }

  async function remove() {
    accepted((await deleteWebhook({ variables: { webhookId } })).data?.deleteWebhook);
    client.cache.evict({ id: client.cache.identify(webhook) });
  }

  return (
    <>
      <Menu label={t.manage(url)}>
        <button onClick={() => setDialog("edit")}>
          <Pencil /> {t.edit}
        </button>
        <ActionButton className="" action={() => update({ isEnabled: !isEnabled })}>
          {isEnabled ? <Pause /> : <Play />} {isEnabled ? t.disable : t.enable}
        </ActionButton>
        <button onClick={() => setDialog("renew")}>
          <KeyRound /> {t.renew}
        </button>
        <button onClick={() => setDialog("delete")}>
          <Trash2 /> {common.delete}
        </button>
      </Menu>
      {dialog === "edit" && <WebhookDialog webhook={webhook} onSubmit={update} onClose={close} />}
      {dialog === "renew" && (
        <FormDialog
          title={t.renewTitle}
          submitLabel={t.renew}
          isDangerous
          onSubmit={() => update({ renewsSecret: true })}
          onClose={close}
        >
          <p>{t.renewEffect}</p>
        </FormDialog>
      )}
      {dialog === "delete" && (
        <FormDialog
          title={t.deleteTitle}
          submitLabel={common.delete}
          isDangerous
          onSubmit={remove}
          onClose={close}
        >
          <p>{t.deleteEffect(url)}</p>
        </FormDialog>
      )}
      {secret && !dialog && (
        <SecretDialog title={t.secret} intro={t.secretIntro} secret={secret} onClose={reset} />
      )}
    </>
  );
}
