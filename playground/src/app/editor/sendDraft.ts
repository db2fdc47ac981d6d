import { newClientKey } from "../api/clientKey.ts";
import { isUnconfirmed, Refusal } from "../api/errors.ts";
import { isOnPage, isSame, ownDraft, removeDraft, storeDraft, type Attempt } from "./draftStore.ts";
import type { Draft } from "./useDraft.ts";

interface Steps<Sent> {
  /** For a key that it has seen, the server returns the first result, whatever the text. */
  send: (clientKey: string) => Promise<Sent>;
  /** Follows each try but the first, to bring that result up to date with the draft. */
  update?: (sent: Sent) => Promise<Sent>;
}

/**
 * Sends a draft so that any number of tries make one post. The draft stays if the try fails, or if
 * the member has typed on meanwhile. `isDone` says that the form is still there, with nothing left.
 */
export async function sendDraft<Sent extends { id: string }>(
  draft: Draft,
  { send, update }: Steps<Sent>,
): Promise<{ sent: Sent; isDone: boolean }> {
  const { place } = draft;
  const before = ownDraft(place);
  const earlier = before?.attempt;
  const clientKey = earlier?.clientKey ?? newClientKey();
  const attempt = { ...earlier, clientKey, body: draft.fields.body };
  if (before) storeDraft({ ...before, attempt });

  /** Nothing if the member has discarded it since, or turned to another. */
  const current = () => {
    const stored = ownDraft(place);
    return stored?.attempt?.clientKey === clientKey ? stored : undefined;
  };
  const record = (attempt: Attempt | undefined) => {
    const stored = current();
    if (stored) storeDraft({ ...stored, attempt });
  };

  let sent: Sent;
  try {
    sent = await send(clientKey);
  } catch (error) {
    const startsOver = earlier && isKeySpent(error);
    if (!isUnconfirmed(error)) record(startsOver ? undefined : earlier);
    if (startsOver) return sendDraft(draft, { send, update });
    throw error;
  }
  record({ ...attempt, postId: sent.id });
  if (earlier && update) sent = await update(sent);

  const after = current();
  if (before && after && isSame(after.fields, before.fields)) removeDraft(after.key);
  return { sent, isDone: isOnPage(place) && !ownDraft(place) };
}

/** The key's post has been removed since, or the comment now replies to another. */
const isKeySpent = (error: unknown) =>
  error instanceof Refusal && error.mistakes.some(({ field }) => field === "clientKey");
