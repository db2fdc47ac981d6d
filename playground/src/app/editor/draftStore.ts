// Unsent text, kept on this device. A place is one member's use of one form. It may hold several
// drafts, because each tab works on its own, and no tab writes over another's text.

import { newClientKey } from "../api/clientKey.ts";
import { deviceStorage, tabStorage } from "../storage.ts";

export interface DraftText {
  title?: string;
  body: string;
}

/** The last try at sending a draft, if it may have reached the server. */
export interface Attempt {
  clientKey: string;
  body: string;
  /** Set once the server has confirmed it. */
  postId?: string;
}

export interface StoredDraft {
  /** Its place, a slash and a random part. */
  key: string;
  /** The path of the page that it was written on. */
  page: string;
  savedAt: number;
  fields: DraftText;
  attempt?: Attempt;
}

const PREFIX = "draft:";

// A copy of the storage, which also serves where the browser refuses it.
const drafts = new Map(
  deviceStorage.entries(PREFIX).map(([key, text]) => [key, parse(key, text)] as const),
);
/** For each place, the key of the draft that this tab works on. */
const ownKeys = new Map(tabStorage.entries(PREFIX));
const placesOnPage = new Set<string>();
const listeners = new Set<() => void>();

/** Earlier versions stored a post's fields alone, and a message as bare text. */
function parse(key: string, text: string): StoredDraft {
  const earlier = { key, page: "", savedAt: 0, fields: { body: text } };
  try {
    const value = JSON.parse(text) as object;
    if ("fields" in value) return value as StoredDraft;
    return "body" in value ? { ...earlier, fields: value as DraftText } : earlier;
  } catch {
    return earlier;
  }
}

export function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

const notify = () => listeners.forEach((listener) => listener());

export const placeOf = (key: string) => key.replace(/\/.*/, "");
export const hasText = ({ title = "", body }: DraftText) => (title + body).trim() !== "";
export const isSame = (one: object, other: object) => JSON.stringify(one) === JSON.stringify(other);

/** The latest first. */
export const allDrafts = () => [...drafts.values()].sort((a, b) => b.savedAt - a.savedAt);

export const readDraft = (key: string) => drafts.get(key);
export const ownDraft = (place: string) => drafts.get(ownKeys.get(place) ?? "");

export function storeDraft(draft: StoredDraft) {
  drafts.set(draft.key, draft);
  deviceStorage.set(draft.key, JSON.stringify(draft));
  notify();
}

/** For a draft that has been sent. Another tab that shows it lets it go too. */
export function removeDraft(key: string) {
  drafts.delete(key);
  deviceStorage.set(key, null);
  notify();
}

/** Emptying it first lets another tab that shows it keep a copy. */
export function discardDraft(draft: StoredDraft) {
  storeDraft({ ...draft, fields: { ...draft.fields, title: "", body: "" } });
  removeDraft(draft.key);
}

function own(key: string) {
  ownKeys.set(placeOf(key), key);
  tabStorage.set(placeOf(key), key);
}

export function startDraft(place: string, draft: Omit<StoredDraft, "key">) {
  const key = `${place}/${newClientKey()}`;
  own(key);
  storeDraft({ ...draft, key });
}

export function switchTo({ key }: StoredDraft) {
  own(key);
  notify();
}

/** A tab that has no draft at a place takes up the latest one there. */
export function resumeDraft(place: string) {
  if (!ownDraft(place)) {
    const latest = allDrafts().find(({ key }) => placeOf(key) === place);
    if (latest) own(latest.key);
  }
  return ownDraft(place);
}

export const isOnPage = (place: string) => placesOnPage.has(place);

export function setOnPage(place: string, isThere: boolean) {
  if (isThere) placesOnPage.add(place);
  else placesOnPage.delete(place);
  notify();
}

const continues = (next: DraftText, earlier: DraftText) =>
  next.body.startsWith(earlier.body) && (next.title ?? "").startsWith(earlier.title ?? "");

deviceStorage.watch(PREFIX, (key, text) => {
  const place = placeOf(key);
  const shown = isOnPage(place) ? ownDraft(place) : undefined;
  const theirs = text === null ? null : parse(key, text);
  if (theirs) drafts.set(key, theirs);
  else drafts.delete(key);
  // Another tab has written over the text that this one shows. From here on they are two drafts.
  if (theirs && shown?.key === key && !continues(theirs.fields, shown.fields)) {
    startDraft(place, shown);
  }
  notify();
});
