// What the app remembers of each entry in the tab's history, so that Back and a reload can return
// the reader to their place.

import { tabStorage } from "./storage.ts";

const MOST_STORED = 50;

export interface ScrollPosition {
  y: number;
  /** The post or row at the top of the window, which may have moved by the time they return. */
  item?: { id: string; top: number };
}

interface HistoryEntry {
  position?: ScrollPosition;
  /** Whether the reader has scrolled here, left, and come back. */
  isRevisited?: boolean;
  /** How many items each of the page's lists showed. */
  listLengths: Record<string, number>;
}

const entries = new Map(JSON.parse(tabStorage.get("history") ?? "[]") as [string, HistoryEntry][]);

addEventListener("pagehide", () => {
  tabStorage.set("history", JSON.stringify([...entries].slice(-MOST_STORED)));
});

/** `key` is that of the router's location. */
export function historyEntry(key: string) {
  const entry = entries.get(key) ?? { listLengths: {} };
  entries.set(key, entry);
  return entry;
}

export const currentHistoryKey = () => (history.state as { key?: string } | null)?.key;

/**
 * The router gives one key, "default", to all entries that it did not make: typed addresses and
 * plain `#` links. Call this before creating it, and each has its own.
 */
export function keyEveryHistoryEntry() {
  function addKey() {
    if (currentHistoryKey()) return;
    const key = Math.random().toString(36).slice(2);
    history.replaceState({ ...(history.state as object | null), key }, "");
  }
  addKey();
  addEventListener("popstate", addKey);
}
