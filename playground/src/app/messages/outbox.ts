// Messages on their way. They go out in order, and are stored like drafts until they have arrived.

import { makeVar } from "@apollo/client";

import { client } from "../api/client.ts";
import { newClientKey } from "../api/clientKey.ts";
import { accepted, describeError, isUnconfirmed } from "../api/errors.ts";
import { reconnections } from "../api/socket.ts";
import { readDraft, removeDraft, storeDraft, type StoredDraft } from "../editor/draftStore.ts";
import { draftKey, type Viewer } from "../session/session.ts";
import { SendMessageDocument } from "./messages.generated.ts";
import { addMessage } from "./useMessages.ts";

const DEADLINE_MS = 20_000;

export interface Unsent extends StoredDraft {
  /** The same in every try, so the server stores the message once. */
  clientKey: string;
  recipientId: string;
  /** Why the server refused it. Without this, it may have arrived. */
  refusal?: string;
}

interface Try {
  isUnderWay: boolean;
  error?: unknown;
}

/** This page's last try at each message, by its key. One from before a reload has none. */
export const triesVar = makeVar<Partial<Record<string, Try>>>({});

export const outboxPlace = (viewer: Viewer, recipientId: string) =>
  draftKey(viewer, `outbox:${recipientId}`);

let queue = Promise.resolve();

export function send(viewer: Viewer, recipientId: string, body: string) {
  const clientKey = newClientKey();
  const key = `${outboxPlace(viewer, recipientId)}/${clientKey}`;
  const page = location.pathname;
  enqueue({ key, page, savedAt: Date.now(), fields: { body }, clientKey, recipientId });
}

export function enqueue(message: Unsent) {
  const unsent = { ...message, refusal: undefined };
  record(unsent, { isUnderWay: true });
  storeDraft(unsent);
  queue = queue.then(() => deliver(unsent)).catch((error: unknown) => fail(unsent, error));
}

export function discard(unsent: Unsent) {
  removeDraft(unsent.key);
  record(unsent, undefined);
}

function record({ key }: Unsent, latest: Try | undefined) {
  triesVar({ ...triesVar(), [key]: latest });
}

function fail(unsent: Unsent, error: unknown) {
  // An event has shown that it arrived, or the member has signed out.
  if (!readDraft(unsent.key)) {
    discard(unsent);
    return;
  }
  const refused: Unsent = { ...unsent, refusal: describeError(error) };
  if (!isUnconfirmed(error)) storeDraft(refused);
  record(unsent, { isUnderWay: false, error });
}

async function deliver(unsent: Unsent) {
  const { clientKey, recipientId, fields } = unsent;
  const { data } = await client.mutate({
    mutation: SendMessageDocument,
    variables: { input: { clientKey, recipientId, body: fields.body } },
    // The reply may be older than a read receipt that the socket has brought.
    fetchPolicy: "no-cache",
    // A request that hangs would hold up all after it.
    context: { fetchOptions: { signal: AbortSignal.timeout(DEADLINE_MS) } },
  });
  const { conversation, message } = accepted(data?.sendMessage);
  if (conversation && message) addMessage(client.cache, recipientId, conversation, message);
  discard(unsent);
}

/** Those that this page is sending, or will try again when the connection returns. */
function awaited() {
  return Object.entries(triesVar()).flatMap(([key, latest]) => {
    const unsent = readDraft(key) as Unsent | undefined;
    return latest && unsent && !unsent.refusal ? [{ unsent, ...latest }] : [];
  });
}

reconnections.subscribe(() => {
  for (const { unsent, isUnderWay } of awaited()) if (!isUnderWay) enqueue(unsent);
});

window.addEventListener("beforeunload", (event) => {
  if (awaited().length > 0) event.preventDefault();
});
