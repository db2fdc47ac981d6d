import { useLazyQuery } from "@apollo/client/react";

import type { Sex, WeightUnit } from "../../api/schema.generated.ts";
import { formatNumber } from "../../i18n/format.ts";
import { Form, Submit, type FormValues } from "../../ui/Form.tsx";
import { SexSelect, WeightField } from "../fields.tsx";
import { t as lifting } from "../strings.ts";
import { KILOGRAMS_IN } from "../units.ts";
import { WilksDocument } from "./calculators.generated.ts";
import { t } from "./strings.ts";

export function Wilks({ unit }: { unit: WeightUnit }) {
  const [calculate, { data }] = useLazyQuery(WilksDocument);
  const score = data?.wilks;

  function submit({ text }: FormValues) {
    const kilograms = (name: string) => Number(text(name)) * KILOGRAMS_IN[unit];
    const weights = { bodyweightKg: kilograms("bodyweight"), totalKg: kilograms("total") };
    return calculate({ variables: { ...weights, sex: text("sex") as Sex } });
  }

  return (
    <section className="card stack" aria-label={t.wilks}>
      <div>
        <h2>{t.wilks}</h2>
        <p className="muted small">{t.wilksIntro}</p>
      </div>
      <Form onSubmit={submit}>
        <div className="field-row">
          <WeightField name="total" label={lifting.measures.TOTAL} />
          <WeightField name="bodyweight" label={lifting.bodyweight} />
          <SexSelect />
        </div>
        <div className="row end">
          <Submit>{t.calculate}</Submit>
        </div>
      </Form>
      {typeof score === "number" && (
        <div role="status">
          <dl className="results">
            <div>
              <dt>{t.score}</dt>
              <dd>{formatNumber(score, 2)}</dd>
            </div>
          </dl>
        </div>
      )}
    </section>
  );
}
