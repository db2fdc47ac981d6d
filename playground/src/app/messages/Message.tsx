import { useMutation, useReactiveVar } from "@apollo/client/react";
import { Flag, Trash2 } from "lucide-react";
import { useState } from "react";

import { accepted, describeError, needsSignIn } from "../api/errors.ts";
import { DiscardButton } from "../editor/DiscardButton.tsx";
import { formatDateTime, formatTime } from "../i18n/format.ts";
import { FormDialog } from "../ui/Dialog.tsx";
import { Menu } from "../ui/Menu.tsx";
import { ReportDialog } from "../ui/ReportDialog.tsx";
import { ServerHtml } from "../ui/ServerHtml.tsx";
import { SignInLink } from "../ui/SignInLink.tsx";
import { t as common } from "../ui/strings.ts";
import { DeleteMessageDocument, type MessageFragment } from "./messages.generated.ts";
import { discard, enqueue, triesVar, type Unsent } from "./outbox.ts";
import { t } from "./strings.ts";

interface Props {
  message: MessageFragment;
  /** Null for the viewer's own. */
  from: string | null;
  status: string | undefined;
}

export function Message({ message, from, status }: Props) {
  const [dialog, setDialog] = useState<"delete" | "report">();
  const close = () => setDialog(undefined);
  const [deleteMessage] = useMutation(DeleteMessageDocument, {
    variables: { input: { messageId: message.id } },
  });
  return (
    <div className={from === null ? "message own" : "message"} data-message={message.id}>
      <span className="visually-hidden">{from ?? t.you}</span>
      <ServerHtml className="prose bubble" html={message.bodyHtml} />
      <footer>
        <time dateTime={message.createdAt} title={formatDateTime(message.createdAt)}>
          {formatTime(message.createdAt)}
        </time>
        {status && <span>{status}</span>}
        <Menu label={t.messageMenu}>
          {from !== null && (
            <button onClick={() => setDialog("report")}>
              <Flag /> {t.report}
            </button>
          )}
          <button onClick={() => setDialog("delete")}>
            <Trash2 /> {common.delete}
          </button>
        </Menu>
      </footer>
      {dialog === "report" && <ReportDialog subject={message} onClose={close} />}
      {dialog === "delete" && (
        <FormDialog
          title={t.deleteMessage}
          submitLabel={common.delete}
          isDangerous
          onSubmit={async () => accepted((await deleteMessage()).data?.deleteMessage)}
          onClose={close}
        >
          <p>{t.deleteEffect}</p>
        </FormDialog>
      )}
    </div>
  );
}

interface UnsentProps {
  unsent: Unsent;
  onEdit: ((unsent: Unsent) => void) | undefined;
}

export function UnsentMessage({ unsent, onEdit }: UnsentProps) {
  const lastTry = useReactiveVar(triesVar)[unsent.key];
  const { refusal } = unsent;
  const error = lastTry?.error;
  return (
    <div className="message own unsent">
      <p className="prose bubble plain-text">{unsent.fields.body}</p>
      {lastTry?.isUnderWay ? (
        <footer>{t.sending}</footer>
      ) : (
        <footer>
          <span className="field-problem" role="alert">
            {refusal ? t.notSent(refusal) : t.unconfirmed(error ? describeError(error) : "")}
            {needsSignIn(error) && <SignInLink />}
          </span>
          <button className="link-button" onClick={() => enqueue(unsent)}>
            {common.tryAgain}
          </button>
          {/* One that may have arrived would be there twice, since a message cannot be changed. */}
          {refusal && onEdit && (
            <button className="link-button" onClick={() => onEdit(unsent)}>
              {t.edit}
            </button>
          )}
          <DiscardButton className="link-button" onDiscard={() => discard(unsent)}>
            {t.discard}
          </DiscardButton>
        </footer>
      )}
    </div>
  );
}
