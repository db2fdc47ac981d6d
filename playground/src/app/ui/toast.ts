import { makeVar } from "@apollo/client";

import { describeError, needsSignIn } from "../api/errors.ts";

const SHOWN_FOR_MS = 8000;

interface Toast {
  message: string;
  kind: "info" | "error";
  offersSignIn: boolean;
}

export const toastsVar = makeVar<Toast[]>([]);

export function dismissToast(shown: Toast) {
  toastsVar(toastsVar().filter((other) => other !== shown));
}

export function toast(message: string, kind: Toast["kind"] = "info", offersSignIn = false) {
  const shown = { message, kind, offersSignIn };
  toastsVar([...toastsVar().filter((other) => other.message !== message), shown]);
  setTimeout(() => dismissToast(shown), SHOWN_FOR_MS);
}

export function toastError(error: unknown) {
  toast(describeError(error), "error", needsSignIn(error));
}
