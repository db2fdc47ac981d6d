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
    removeAll(prefix: string) {
      try {
        for (const key of Object.keys(open())) {
          if (key.startsWith(PREFIX + prefix)) open().removeItem(key);
        }
      } catch (error) {
        console.warn(error);
      }
    },
  };
}

export const deviceStorage = guarded(() => localStorage);
export const tabStorage = guarded(() => sessionStorage);
