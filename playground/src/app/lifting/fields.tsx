import type { ComponentProps } from "react";

import { Field, Select } from "../ui/Form.tsx";
import { t } from "./strings.ts";
import { useUnit } from "./units.ts";

/** It sets no range: the server knows what is possible, and says so. */
export function WeightField({ label, ...props }: ComponentProps<typeof Field>) {
  return (
    <Field
      label={t.inUnit(label, t.units[useUnit()])}
      type="number"
      inputMode="decimal"
      step="any"
      required
      {...props}
    />
  );
}

export function SexSelect(props: Pick<ComponentProps<"select">, "value" | "onChange">) {
  return (
    <Select name="sex" label={t.category} required {...props}>
      <option value="">{t.choose}</option>
      <option value="FEMALE">{t.sexes.FEMALE}</option>
      <option value="MALE">{t.sexes.MALE}</option>
    </Select>
  );
}
