import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";

import { Form, Submit, type FormValues } from "./Form.tsx";
import { t } from "./strings.ts";

interface Props {
  title: string;
  onClose: () => void;
  children?: ReactNode;
}

interface DialogProps extends Props {
  /** If not, it has no close button and Escape does nothing, so `children` must offer a way out. */
  isDismissible?: boolean;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, isDismissible = true, onClose, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing it before it leaves the page returns the focus to where it was.
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className="dialog"
      aria-labelledby={titleId}
      onCancel={(event) => {
        event.stopPropagation();
        if (!isDismissible) event.preventDefault();
      }}
      onClose={(event) => {
        event.stopPropagation();
        if (event.currentTarget.open) return;
        // A browser does not let a page refuse a second Escape.
        if (isDismissible) onClose();
        else event.currentTarget.showModal();
      }}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
      {isDismissible && (
        <button type="button" className="icon-button" aria-label={t.close} onClick={onClose}>
          <X />
        </button>
      )}
    </dialog>
  );
}

interface FormDialogProps extends Props {
  submitLabel: string;
  isDangerous?: boolean;
  onSubmit: (values: FormValues) => Promise<unknown>;
}

/** Asks for a confirmation or a few fields, and closes once `onSubmit` has succeeded. */
export function FormDialog(props: FormDialogProps) {
  const { title, submitLabel, isDangerous, onSubmit, onClose, children } = props;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={(values) => onSubmit(values).then(onClose)}>
        {children}
        <div className="row end">
          <button type="button" className="button" onClick={onClose}>
            {t.cancel}
          </button>
          <Submit className={isDangerous ? "button danger" : "button primary"}>
            {submitLabel}
          </Submit>
        </div>
      </Form>
    </Dialog>
  );
}
