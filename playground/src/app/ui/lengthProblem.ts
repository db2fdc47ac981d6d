import { t } from "../api/strings.ts";

/** Says by how much a text is too long, in characters as the server counts them. */
export function lengthProblem(text: string, most: number) {
  const excess = Array.from(text).length - most;
  return excess > 0 ? t.tooLong(most, excess) : null;
}
