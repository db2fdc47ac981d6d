import { createContext, use, useId, useState, type ComponentProps, type ReactNode } from "react";

import { describeError, needsSignIn, Refusal } from "../api/errors.ts";
import { lengthProblem } from "./lengthProblem.ts";
import { SignInLink } from "./SignInLink.tsx";

/** Messages by field name. Those that belong to no field of the form are under "". */
type Problems = Partial<Record<string, string>>;

const SECRETS = "[type=password], [autocomplete=one-time-code]";
const NO_PROBLEMS: Problems = {};
const FormContext = createContext({ isBusy: false, problems: NO_PROBLEMS });

export interface FormValues {
  text: (name: string) => string;
  isChecked: (name: string) => boolean;
  form: HTMLFormElement;
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** What it throws is shown, a `Refusal` beside the fields at fault. */
  onSubmit: (values: FormValues) => Promise<unknown>;
}

export function Form({ onSubmit, className = "form", children, ...props }: FormProps) {
  const [state, setState] = useState({ isBusy: false, problems: NO_PROBLEMS });
  const [isSignedOut, setIsSignedOut] = useState(false);

  async function submit(form: HTMLFormElement) {
    setState({ isBusy: true, problems: NO_PROBLEMS });
    let problems = NO_PROBLEMS;
    try {
      await onSubmit(valuesOf(form));
    } catch (error) {
      problems = sortProblems(error, form);
      setIsSignedOut(needsSignIn(error));
      const culprit = form.elements.namedItem(Object.keys(problems).find(Boolean) ?? "");
      if (culprit instanceof HTMLElement) culprit.focus();
      // These are typed afresh rather than mended.
      if (culprit instanceof HTMLInputElement && culprit.matches(SECRETS)) culprit.select();
    }
    setState({ isBusy: false, problems });
  }

  return (
    <form
      {...props}
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!state.isBusy) void submit(event.currentTarget);
      }}
    >
      <FormContext value={state}>{children}</FormContext>
      {state.problems[""] && (
        <p className="notice danger" role="alert">
          {state.problems[""]}
          {isSignedOut && <SignInLink />}
        </p>
      )}
    </form>
  );
}

function valuesOf(form: HTMLFormElement): FormValues {
  const data = new FormData(form);
  return {
    form,
    isChecked: (name) => data.has(name),
    text(name) {
      const value = data.get(name);
      return typeof value === "string" ? value : "";
    },
  };
}

function sortProblems(error: unknown, form: HTMLFormElement): Problems {
  if (!(error instanceof Refusal)) return { "": describeError(error) };
  const problems: Problems = {};
  for (const mistake of error.mistakes) {
    const name = mistake.field && form.elements.namedItem(mistake.field) ? mistake.field : "";
    problems[name] ??= mistake.message;
  }
  return problems;
}

interface Labelling {
  /** That of the mutation's input field, so that its mistakes are shown here. */
  name: string;
  label: string;
  hint?: ReactNode;
  hideLabel?: boolean;
}

export interface ControlProps {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

/** A label, a hint and a place for mistakes, around any control. */
export function Labelled(props: Labelling & { children: (control: ControlProps) => ReactNode }) {
  const { name, label, hint, hideLabel, children } = props;
  const id = useId();
  const problem = use(FormContext).problems[name];
  return (
    <div className="field">
      <label id={`${id}-label`} htmlFor={id} className={hideLabel ? "visually-hidden" : undefined}>
        {label}
      </label>
      {children({ id, name, "aria-invalid": Boolean(problem), "aria-describedby": `${id}-notes` })}
      <div id={`${id}-notes`} className="field-notes">
        {problem && (
          <p className="field-problem" role="alert">
            {problem}
          </p>
        )}
        {hint && <p>{hint}</p>}
      </div>
    </div>
  );
}

type Control<Tag extends "input" | "textarea" | "select"> = Labelling & ComponentProps<Tag>;

export function Field({ name, label, hint, hideLabel, ...props }: Control<"input">) {
  return (
    <Labelled {...{ name, label, hint, hideLabel }}>
      {(control) => <input {...control} {...props} />}
    </Labelled>
  );
}

/** Text beyond `maxLength` stays, and stops the form. A browser would cut a paste short unseen. */
export function TextArea({
  name,
  label,
  hint,
  hideLabel,
  maxLength = Infinity,
  ...props
}: Control<"textarea">) {
  const checkLength = (area: HTMLTextAreaElement) =>
    area.setCustomValidity(lengthProblem(area.value, maxLength) ?? "");
  return (
    <Labelled {...{ name, label, hint, hideLabel }}>
      {(control) => (
        <textarea {...control} onInput={(event) => checkLength(event.currentTarget)} {...props} />
      )}
    </Labelled>
  );
}

export function Select({ name, label, hint, hideLabel, ...props }: Control<"select">) {
  return (
    <Labelled {...{ name, label, hint, hideLabel }}>
      {(control) => <select {...control} {...props} />}
    </Labelled>
  );
}

/** A checkbox, or with `type="radio"` a radio button. */
export function Choice({ label, ...props }: { label: ReactNode } & ComponentProps<"input">) {
  return (
    <label className="choice">
      <input type="checkbox" {...props} />
      <span>{label}</span>
    </label>
  );
}

export const useIsSubmitting = () => use(FormContext).isBusy;

export function Submit({ className = "button primary", ...props }: ComponentProps<"button">) {
  const isBusy = useIsSubmitting();
  return <button type="submit" className={className} aria-disabled={isBusy} {...props} />;
}
