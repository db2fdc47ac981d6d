// Turns whatever went wrong into a sentence in the page's language.

import { CombinedGraphQLErrors } from "@apollo/client";

import type { MistakeFragment } from "./fragments.generated.ts";
import { t } from "./strings.ts";

export type Mistake = Omit<MistakeFragment, "__typename">;

/** A mutation that came back with `userErrors`. */
export class Refusal extends Error {
  constructor(readonly mistakes: Mistake[]) {
    super(mistakes[0]?.message);
  }
}

/** What the app refuses by itself, without asking the server. */
export const refusal = (message: string) =>
  new Refusal([{ code: "INVALID", field: null, message }]);

export const isRefusedWith = (error: unknown, code: Mistake["code"]) =>
  error instanceof Refusal && error.mistakes.some((mistake) => mistake.code === code);

/** Returns a mutation's payload, or throws its `userErrors` as a `Refusal`. */
export function accepted<Payload extends { userErrors: Mistake[] }>(payload: Payload | undefined) {
  if (!payload) throw new Error("The reply has no payload.");
  if (payload.userErrors.length > 0) throw new Refusal(payload.userErrors);
  return payload;
}

/** For the part of an accepted payload that is null only after a mistake. */
export function present<Result>(result: Result | null) {
  if (result === null) throw new Error("The reply has no result.");
  return result;
}

/** The server words its messages in the language that the client asks for. */
export function describeError(error: unknown) {
  if (error instanceof Refusal) {
    return error.mistakes.map((mistake) => mistake.message).join(" ");
  }
  if (!CombinedGraphQLErrors.is(error)) return t.unreachable;
  const { message, extensions } = error.errors[0] ?? {};
  switch (extensions?.code) {
    case "RATE_LIMITED":
      if (extensions.isSiteWide) return message ?? t.unavailable;
      return t.rateLimited(Number(extensions.retryAfter) || 60);
    case "UNAUTHENTICATED":
      return t.signInFirst;
    case "UNAVAILABLE":
      return t.unavailable;
    case "FORBIDDEN":
    case "BAD_USER_INPUT":
    case "TOO_COMPLEX":
      return message ?? t.internal;
    default:
      return t.internal;
  }
}

export const errorCode = (error: unknown) =>
  CombinedGraphQLErrors.is(error) ? error.errors[0]?.extensions?.code : undefined;

export const needsSignIn = (error: unknown) => errorCode(error) === "UNAUTHENTICATED";

/** Whether a mutation may have been carried out in spite of this error. */
export function isUnconfirmed(error: unknown) {
  if (!CombinedGraphQLErrors.is(error)) return !(error instanceof Refusal);
  return errorCode(error) === "UNAVAILABLE" || errorCode(error) === "INTERNAL";
}
