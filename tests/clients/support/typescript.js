// Node 20 cannot import TypeScript.

import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import ts from "typescript";

import { repository } from "./settings.js";

// From here the file's imports find the tests' packages, so there is one copy of Apollo Client.
const cache = join(import.meta.dirname, "../node_modules/.cache");

/** Imports a file of the repository that itself imports only packages. */
export async function importTypeScript(path) {
  const { outputText } = ts.transpileModule(await readFile(join(repository, path), "utf8"), {
    compilerOptions: { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 },
  });
  await mkdir(cache, { recursive: true });
  const folder = await mkdtemp(join(cache, "typescript-"));
  try {
    const file = join(folder, "module.mjs");
    await writeFile(file, outputText);
    return await import(pathToFileURL(file));
  } finally {
    await rm(folder, { recursive: true });
  }
}
