// Web storage, which a browser may refuse or find full. The app then does without.

import { basePath } from "../basePath.ts";

// Sites on one host share its storage.
const PREFIX = `wenda${basePath}:`;

function guarded(open: () => Storage) {
  return {
    get(key: string) {
      try {
        return open().getItem(PREFIX + key);
      } catch {
        return null;
      }
    },
    /** Null removes the key. */
    set(key: string, value: string | null) {
      try {
        if (value === null) open().removeItem(PREFIX + key);
        else open().setItem(PREFIX + key, value);
      } catch (error) {
        console.warn(error);
      }
    },
    entries(prefix: string) {
      try {
        return Object.entries<string>(open())
          .filter(([key]) => key.startsWith(PREFIX + prefix))
          .map(([key, value]) => [key.slice(PREFIX.length), value] as const);
      } catch {
        return [];
      }
    },
    removeAll(prefix: string) {
      for (const [key] of this.entries(prefix)) this.set(key, null);
    },
    /** Tells of what other tabs change. */
    watch(prefix: string, listener: (key: string, value: string | null) => void) {
      window.addEventListener("storage", ({ key, newValue, storageArea }) => {
        if (!key?.startsWith(PREFIX + prefix) || storageArea !== open()) return;
        listener(key.slice(PREFIX.length), newValue);
      });
    },
  };
}

export const deviceStorage = guarded(() => localStorage);
export const tabStorage = guarded(() => sessionStorage);
