import { useState, type ComponentProps } from "react";

import { Field, Select } from "../ui/Form.tsx";
import { t } from "./strings.ts";
import { convertWeight, useUnit } from "./units.ts";

/**
 * What was typed stays the same weight when the unit changes. It sets no range: the server knows
 * what is possible, and says so.
 */
export function WeightField({ name, label }: { name: string; label: string }) {
  const unit = useUnit();
  const [typed, setTyped] = useState({ text: "", unit });
  const needsConverting = typed.text !== "" && typed.unit !== unit;
  return (
    <Field
      name={name}
      label={t.inUnit(label, t.units[unit])}
      type="number"
      inputMode="decimal"
      step="any"
      required
      value={needsConverting ? convertWeight(Number(typed.text), typed.unit, unit) : typed.text}
      onChange={({ target }) => setTyped({ text: target.value, unit })}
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
