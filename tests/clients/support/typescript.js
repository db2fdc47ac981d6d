// Imports a file of the web app into a test.

import { registerHooks } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { repository } from "./settings.js";

/** The file imports only packages. It gets those of the tests, so there is one copy of Apollo Client. */
export function importTypeScript(path) {
  const { href } = pathToFileURL(join(repository, path));
  registerHooks({
    resolve: (specifier, context, next) =>
      next(specifier, context.parentURL === href ? { ...context, parentURL: import.meta.url } : context),
  });
  return import(href);
}
