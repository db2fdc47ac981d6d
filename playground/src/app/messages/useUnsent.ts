import { useEffect } from "react";

import { placeOf } from "../editor/draftStore.ts";
import { usePlaceOnPage } from "../editor/useDraft.ts";
import { useDraftList } from "../editor/useDraftList.ts";
import { useSignedInViewer } from "../session/session.ts";
import type { MessageFragment } from "./messages.generated.ts";
import { discard, outboxPlace, type Unsent } from "./outbox.ts";

/** The messages to a member that have yet to arrive, the earliest first. */
export function useUnsent(userId: string, messages: MessageFragment[]) {
  const place = outboxPlace(useSignedInViewer(), userId);
  usePlaceOnPage(place);
  const waiting = useDraftList(({ key }) => placeOf(key) === place).toReversed() as Unsent[];
  // An event can show that a message arrived before the reply does, or though the reply was lost.
  const hasArrived = (unsent: Unsent) => messages.some((it) => it.clientKey === unsent.clientKey);
  useEffect(() => waiting.filter(hasArrived).forEach(discard));
  return waiting.filter((unsent) => !hasArrived(unsent));
}
