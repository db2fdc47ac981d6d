import { useDeferredValue } from "react";
import { useLocation } from "react-router";

import { basePath } from "../../basePath.ts";
import { draftKey, useViewer } from "../session/session.ts";
import { CopyButton } from "../ui/CopyButton.tsx";
import { DiscardButton } from "./DiscardButton.tsx";
import { discardDraft, isOnPage, placeOf } from "./draftStore.ts";
import { t } from "./strings.ts";
import { useDraftList } from "./useDraftList.ts";

/** What was written on this page in a form that has gone, as when a question is closed or deleted. */
export function StrandedDrafts() {
  const ownPrefix = draftKey(useViewer());
  const here = basePath + useLocation().pathname;
  const stranded = useDraftList(
    ({ key, page }) => key.startsWith(ownPrefix) && page === here && !isOnPage(placeOf(key)),
  );
  // The forms that are rendered along with this have yet to claim their drafts.
  const isMounted = useDeferredValue(true, false);
  if (!isMounted) return null;

  return stranded.map((draft) => {
    const text = [draft.fields.title, draft.fields.body].filter(Boolean).join("\n\n");
    return (
      <section key={draft.key} className="card stack stranded-draft" aria-label={t.yourDraft}>
        <p className="notice warning" role="status">
          {t.stranded}
        </p>
        <textarea aria-label={t.yourDraft} value={text} readOnly />
        <div className="row">
          <CopyButton text={text} />
          <DiscardButton onDiscard={() => discardDraft(draft)}>{t.discardDraft}</DiscardButton>
        </div>
      </section>
    );
  });
}
