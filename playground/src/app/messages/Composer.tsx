import { ImagePlus, SendHorizontal } from "lucide-react";
import { useId, useImperativeHandle, useRef, type KeyboardEvent, type Ref } from "react";

import { IMAGE_TYPES } from "../api/upload.ts";
import { isComposing } from "../editor/typing.ts";
import { useDraft } from "../editor/useDraft.ts";
import { useImageUploads } from "../editor/useImageUploads.ts";
import { useSignedInViewer } from "../session/session.ts";
import { lengthProblem } from "../ui/lengthProblem.ts";
import { send } from "./outbox.ts";
import { t } from "./strings.ts";
import { useTypingSignal } from "./typing.ts";

const MAX_LENGTH = 5000;

// A touch screen has no Shift+Enter, and its keyboard would cover the messages.
const hasKeyboard = !matchMedia("(pointer: coarse)").matches;

export interface ComposerHandle {
  append: (paragraph: string) => void;
}

export function Composer({ recipientId, ref }: { recipientId: string; ref: Ref<ComposerHandle> }) {
  const viewer = useSignedInViewer();
  const draft = useDraft(`message:${recipientId}`, { body: "" });
  const { body } = draft.fields;
  const box = useRef<HTMLTextAreaElement>(null);
  const filePicker = useRef<HTMLInputElement>(null);
  const noteId = useId();
  const uploads = useImageUploads(box, draft);
  const typing = useTypingSignal(recipientId);
  const tooLong = lengthProblem(body.trim(), MAX_LENGTH);
  const obstacle = tooLong ?? uploads.status;

  useImperativeHandle(ref, () => ({
    append(paragraph) {
      draft.change({ body: body ? `${body}\n\n${paragraph}` : paragraph });
      box.current?.focus();
    },
  }));

  function submit() {
    box.current?.focus();
    if (!body.trim() || obstacle) return;
    send(viewer, recipientId, body.trim());
    draft.finish();
    typing.finished();
  }

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event) || !hasKeyboard) return;
    event.preventDefault();
    submit();
  }

  return (
    <div className="composer">
      <p id={noteId} className={tooLong ? "field-problem" : "muted"} role="status">
        {obstacle}
      </p>
      <input ref={filePicker} type="file" accept={IMAGE_TYPES} hidden onChange={uploads.onPick} />
      <button
        className="icon-button"
        aria-label={t.addImage}
        onClick={() => filePicker.current?.click()}
      >
        <ImagePlus />
      </button>
      <textarea
        ref={box}
        aria-label={t.message}
        aria-describedby={noteId}
        aria-invalid={tooLong !== null}
        placeholder={t.placeholder}
        rows={1}
        autoFocus={hasKeyboard}
        value={body}
        onChange={({ target }) => {
          draft.change({ body: target.value });
          if (target.value) typing.typed();
        }}
        onKeyDown={sendOnEnter}
        {...uploads.areaProps}
      />
      <button className="button primary" aria-disabled={obstacle !== null} onClick={submit}>
        <SendHorizontal /> {t.send}
      </button>
    </div>
  );
}
