import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { gzipSync } from "fflate";
import type { Plugin } from "vite";

/** Replaces every built file but the pages with NAME.gz, which the server sends as it is. */
export function gzipInPlace(): Plugin {
  return {
    name: "gzip-in-place",
    async writeBundle({ dir = "dist" }, bundle) {
      for (const name of Object.keys(bundle).filter((name) => !name.endsWith(".html"))) {
        const path = join(dir, name);
        // Node's zlib gives different bytes from one version to the next; a locked fflate does not.
        await writeFile(`${path}.gz`, gzipSync(await readFile(path), { level: 9, mtime: 0 }));
        await rm(path);
      }
    },
  };
}
