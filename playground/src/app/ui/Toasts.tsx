import { useReactiveVar } from "@apollo/client/react";
import { CircleAlert, CircleCheck, X } from "lucide-react";

import { SignInLink } from "./SignInLink.tsx";
import { t } from "./strings.ts";
import { dismissToast, toastsVar } from "./toast.ts";

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {useReactiveVar(toastsVar).map((toast) => (
        <div
          key={toast.message}
          className={`toast ${toast.kind}`}
          role={toast.kind === "error" ? "alert" : "status"}
        >
          {toast.kind === "error" ? <CircleAlert /> : <CircleCheck />}
          <span>
            {toast.message}
            {toast.offersSignIn && <SignInLink />}
          </span>
          <button
            className="icon-button"
            aria-label={t.dismiss}
            onClick={() => dismissToast(toast)}
          >
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
