import type { ComponentProps, KeyboardEvent } from "react";

import { Field } from "../ui/Form.tsx";
import { t } from "./strings.ts";
import { isComposing } from "./typing.ts";

/** Enter goes on to the text, where a browser would send the form. */
function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
  if (event.key !== "Enter" || isComposing(event)) return;
  event.preventDefault();
  const { form } = event.currentTarget;
  if (event.ctrlKey || event.metaKey) form?.requestSubmit();
  else form?.querySelector("textarea")?.focus();
}

/** It has no `maxLength`, which would cut a pasted title short without a word. */
export function TitleField(props: Partial<ComponentProps<typeof Field>>) {
  return (
    <Field
      name="title"
      label={t.title}
      autoComplete="off"
      enterKeyHint="next"
      required
      onKeyDown={onKeyDown}
      {...props}
    />
  );
}
