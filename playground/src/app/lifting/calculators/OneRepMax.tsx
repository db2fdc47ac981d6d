import { useLazyQuery } from "@apollo/client/react";

import type { WeightUnit } from "../../api/schema.generated.ts";
import { Field, Form, Submit, type FormValues } from "../../ui/Form.tsx";
import { WeightField } from "../fields.tsx";
import { t as lifting } from "../strings.ts";
import { formatWeight } from "../units.ts";
import { OneRepMaxDocument, type OneRepMaxQuery } from "./calculators.generated.ts";
import { t } from "./strings.ts";

export function OneRepMax({ unit }: { unit: WeightUnit }) {
  const [estimate, { data }] = useLazyQuery(OneRepMaxDocument);
  const result = data?.oneRepMax;

  function submit({ text }: FormValues) {
    const set = { weight: Number(text("weight")), repetitions: Number(text("repetitions")) };
    return estimate({ variables: { ...set, unit } });
  }

  return (
    <section className="card stack" aria-label={t.oneRepMax}>
      <div>
        <h2>{t.oneRepMax}</h2>
        <p className="muted small">{t.oneRepMaxIntro}</p>
      </div>
      <Form onSubmit={submit}>
        <div className="field-row">
          <WeightField name="weight" label={lifting.weight} />
          <Field name="repetitions" label={t.repetitions} type="number" required />
        </div>
        <div className="row end">
          <Submit>{t.estimate}</Submit>
        </div>
      </Form>
      {result && <Estimate {...result} />}
    </section>
  );
}

function Estimate({ unit, epley, brzycki, loads }: NonNullable<OneRepMaxQuery["oneRepMax"]>) {
  return (
    <>
      <div role="status">
        <dl className="results">
          <div>
            <dt>{t.byFormula("Epley")}</dt>
            <dd>{formatWeight(epley, unit)}</dd>
          </div>
          <div>
            <dt>{t.byFormula("Brzycki")}</dt>
            <dd>{formatWeight(brzycki, unit)}</dd>
          </div>
        </dl>
      </div>
      <div className="table-scroll">
        <table className="table dense" aria-label={t.loads}>
          <thead>
            <tr>
              <th>{t.repetitions}</th>
              <th className="number">Epley</th>
              <th className="number">Brzycki</th>
            </tr>
          </thead>
          <tbody>
            {loads.map((load) => (
              <tr key={load.repetitions}>
                <td>{load.repetitions}</td>
                <td className="number">{formatWeight(load.epley, unit, 1)}</td>
                <td className="number">{formatWeight(load.brzycki, unit, 1)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
