import type { ComponentProps } from "react";
import { Link } from "react-router";

import { paths } from "../paths.ts";
import { Form, Submit, useIsSubmitting } from "../ui/Form.tsx";
import { t as common } from "../ui/strings.ts";
import { DiscardButton } from "./DiscardButton.tsx";
import { ownDraft, placeOf, switchTo, type Attempt } from "./draftStore.ts";
import { t } from "./strings.ts";
import type { Draft } from "./useDraft.ts";
import { useDraftList } from "./useDraftList.ts";

interface Props extends ComponentProps<typeof Form> {
  draft: Draft;
  submitLabel: string;
  isCompact?: boolean;
  /** For a form that can be closed. It is called once the draft is discarded. */
  onCancel?: () => void;
}

/** A form for a draft: its fields, what is known of an earlier try, and the buttons. */
export function DraftForm({ draft, submitLabel, isCompact, onCancel, children, ...props }: Props) {
  const size = isCompact ? " small" : "";
  return (
    <Form {...props}>
      {children}
      {draft.attempt && <EarlierAttempt attempt={draft.attempt} />}
      <div className="row">
        <Submit className={`button primary${size}`}>{submitLabel}</Submit>
        {(onCancel ?? draft.isWritten) && (
          <DiscardButton
            className={`button quiet${size}`}
            asksFirst={draft.isWritten}
            onDiscard={() => {
              draft.discard();
              onCancel?.();
            }}
          >
            {onCancel ? common.cancel : t.discardDraft}
          </DiscardButton>
        )}
      </div>
      <OtherDrafts place={draft.place} />
    </Form>
  );
}

function EarlierAttempt({ attempt: { postId } }: { attempt: Attempt }) {
  if (useIsSubmitting()) return null;
  return (
    <p className="notice warning" role="status">
      {postId ? t.postedEarlier : t.mayBePosted}{" "}
      {postId && <Link to={paths.post(postId)}>{t.seePost}</Link>}
    </p>
  );
}

/** Those that other tabs have written at the same place. */
function OtherDrafts({ place }: { place: string }) {
  const others = useDraftList((it) => placeOf(it.key) === place && it !== ownDraft(place));
  if (useIsSubmitting()) return null;
  return others.map((other) => (
    <p key={other.key} className="other-draft muted small">
      {t.otherDraft}
      <button type="button" className="link-button" onClick={() => switchTo(other)}>
        {(other.fields.title?.trim() ? other.fields.title : other.fields.body).slice(0, 100)}
      </button>
    </p>
  ));
}
