import { useState, type ComponentProps } from "react";
import { flushSync } from "react-dom";

import { Dialog } from "../ui/Dialog.tsx";
import { t } from "./strings.ts";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  onDiscard: () => void;
  /** False when there is no text to lose. */
  asksFirst?: boolean;
}

export function DiscardButton({ onDiscard, asksFirst = true, ...props }: Props) {
  const [isAsking, setIsAsking] = useState(false);
  const close = () => setIsAsking(false);
  return (
    <>
      <button
        type="button"
        className="button quiet"
        onClick={asksFirst ? () => setIsAsking(true) : onDiscard}
        {...props}
      />
      {isAsking && (
        <Dialog title={t.discardTitle} onClose={close}>
          <div className="stack">
            <p>{t.discardEffect}</p>
            <div className="row end">
              <button type="button" className="button" onClick={close}>
                {t.keep}
              </button>
              <button
                type="button"
                className="button danger"
                onClick={() => {
                  // The dialog hands the focus back as it closes, and `onDiscard` may move it on.
                  flushSync(close);
                  onDiscard();
                }}
              >
                {t.discard}
              </button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
