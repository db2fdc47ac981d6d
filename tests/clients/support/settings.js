// What the tests take from the environment and the repository.

import { resolve } from "node:path";

export const repository = resolve(import.meta.dirname, "../../..");
export const binary = resolve(process.env.WENDA_BINARY || `${repository}/target/debug/wenda`);

/** Options for a test that cannot run without these variables. */
export function needs(...variables) {
  const unset = variables.filter((name) => !process.env[name]);
  return { skip: unset.length > 0 && `set ${unset.join(" and ")} to run this` };
}

/** Options for a test that awaits an event, so that it fails by name if none ever comes. */
export const EVENT_DEADLINE = { timeout: 30_000 };
