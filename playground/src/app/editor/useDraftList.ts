import { useSyncExternalStore } from "react";

import { allDrafts, hasText, subscribe, type StoredDraft } from "./draftStore.ts";

/** The drafts with text that pass a test, the latest first. */
export function useDraftList(isWanted: (draft: StoredDraft) => boolean) {
  const find = () => allDrafts().filter((draft) => isWanted(draft) && hasText(draft.fields));
  // React compares snapshots by identity, which a new array would never keep.
  useSyncExternalStore(subscribe, () => JSON.stringify(find()));
  return find();
}
