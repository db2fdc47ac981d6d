import { useLayoutEffect, useMemo, useSyncExternalStore } from "react";

import { draftKey, useViewer } from "../session/session.ts";
import {
  discardDraft,
  hasText,
  isSame,
  ownDraft,
  removeDraft,
  resumeDraft,
  setOnPage,
  startDraft,
  storeDraft,
  subscribe,
  type Attempt,
  type DraftText,
} from "./draftStore.ts";

export interface Draft<Fields extends DraftText = DraftText> {
  place: string;
  fields: Fields;
  /** Whether it holds text that the form did not start with. */
  isWritten: boolean;
  attempt: Attempt | undefined;
  change: (changes: Partial<Fields>) => void;
  /** For a change that comes later than the render which started it. */
  changeBody: (change: (body: string) => string) => void;
  discard: () => void;
  /** For text that has been handed on without `sendDraft`. */
  finish: () => void;
}

/**
 * A form's unsent text, which outlives the form, the page and the session. Give it to a
 * `<DraftForm>`, and send it with `sendDraft`.
 */
export function useDraft<Fields extends DraftText>(
  name: string,
  initial: Fields,
  canBeSent = true,
): Draft<Fields> {
  const place = draftKey(useViewer(), name);
  // Once, so that the form does not take up another tab's draft after it has sent its own.
  useMemo(() => resumeDraft(place), [place]);
  usePlaceOnPage(place, canBeSent);
  const stored = useSyncExternalStore(subscribe, () => ownDraft(place));

  function discard() {
    const current = ownDraft(place);
    if (current) discardDraft(current);
  }

  function change(changes: Partial<Fields> | DraftText) {
    const current = ownDraft(place);
    const fields = { ...initial, ...current?.fields, ...changes };
    const saved = { fields, savedAt: Date.now() };
    if (isSame(fields, initial)) discard();
    else if (!current) startDraft(place, { ...saved, page: location.pathname });
    // What is typed into an emptied form is another post.
    else storeDraft({ ...current, ...saved, ...(!hasText(fields) && { attempt: undefined }) });
  }

  return {
    place,
    fields: { ...initial, ...stored?.fields },
    isWritten: stored !== undefined && hasText(stored.fields),
    attempt: stored?.attempt,
    change,
    changeBody(edit) {
      const body = ownDraft(place)?.fields.body;
      if (body !== undefined && edit(body) !== body) change({ body: edit(body) });
    },
    discard,
    finish() {
      if (stored) removeDraft(stored.key);
    },
  };
}

/** Keeps a place's drafts out of `<StrandedDrafts>` while there is a way to send them. */
export function usePlaceOnPage(place: string, isThere = true) {
  useLayoutEffect(() => {
    if (!isThere) return;
    setOnPage(place, true);
    return () => setOnPage(place, false);
  }, [place, isThere]);
}
