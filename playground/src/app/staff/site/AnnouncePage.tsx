import { useMutation } from "@apollo/client/react";
import { Megaphone } from "lucide-react";
import { useState } from "react";

import { accepted, present, refusal } from "../../api/errors.ts";
import { MarkdownEditor } from "../../editor/MarkdownEditor.tsx";
import { sendDraft } from "../../editor/sendDraft.ts";
import { useDraft } from "../../editor/useDraft.ts";
import { FormDialog } from "../../ui/Dialog.tsx";
import { Page } from "../../ui/Page.tsx";
import { toast } from "../../ui/toast.ts";
import { t as staff } from "../strings.ts";
import { AnnounceDocument } from "./site.generated.ts";
import { t } from "./strings.ts";

export function AnnouncePage() {
  const draft = useDraft("announcement", { body: "" });
  const { body } = draft.fields;
  const [isConfirming, setIsConfirming] = useState(false);
  const [announce] = useMutation(AnnounceDocument);

  async function send() {
    const { sent } = await sendDraft(draft, {
      async send(clientKey) {
        const { data } = await announce({ variables: { input: { body, clientKey } } });
        return present(accepted(data?.announce).announcement);
      },
    });
    if (sent.body.trim() !== body.trim()) {
      draft.change({ body });
      throw refusal(t.announcedEarlier);
    }
    toast(t.announced);
  }

  return (
    <Page title={staff.sections.announce} intro={t.announceIntro} width="wide">
      <MarkdownEditor name="body" label={t.announcement} draft={draft} />
      <div className="row">
        <button
          className="button primary"
          disabled={!body.trim()}
          onClick={() => setIsConfirming(true)}
        >
          <Megaphone /> {t.sendToAll}
        </button>
      </div>
      {isConfirming && (
        <FormDialog
          title={t.confirmTitle}
          submitLabel={t.send}
          onSubmit={send}
          onClose={() => setIsConfirming(false)}
        >
          <p>{t.confirmEffect}</p>
        </FormDialog>
      )}
    </Page>
  );
}
