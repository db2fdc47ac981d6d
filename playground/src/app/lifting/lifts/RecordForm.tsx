import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { newClientKey } from "../../api/clientKey.ts";
import { accepted } from "../../api/errors.ts";
import type { LiftKind, Sex } from "../../api/schema.generated.ts";
import { Form, Select, Submit, type FormValues } from "../../ui/Form.tsx";
import { toast } from "../../ui/toast.ts";
import { forgetBoards } from "../board/forgetBoards.ts";
import { SexSelect, WeightField } from "../fields.tsx";
import { t as lifting } from "../strings.ts";
import { useUnit } from "../units.ts";
import { LiftsDocument, RecordLiftDocument } from "./lifts.generated.ts";
import { t } from "./strings.ts";

const KINDS = ["SQUAT", "BENCH_PRESS", "DEADLIFT"] as const satisfies LiftKind[];

export function RecordForm({ lastSex }: { lastSex?: Sex }) {
  const unit = useUnit();
  // The key of the weight field, which is emptied for the next lift.
  const [recorded, setRecorded] = useState(0);
  const [sex, setSex] = useState<string>();
  // It changes whenever the form does, so sending the same lift twice records one.
  const [clientKey, setClientKey] = useState(newClientKey);
  const [recordLift] = useMutation(RecordLiftDocument, {
    update: forgetBoards,
    refetchQueries: [LiftsDocument],
  });

  async function record({ text }: FormValues) {
    const input = {
      kind: text("kind") as LiftKind,
      weight: Number(text("weight")),
      bodyweight: Number(text("bodyweight")),
      sex: text("sex") as Sex,
      unit,
      clientKey,
    };
    accepted((await recordLift({ variables: { input } })).data?.recordLift);
    setRecorded(recorded + 1);
    toast(t.saved);
  }

  return (
    <Form className="form card" onSubmit={record} onChange={() => setClientKey(newClientKey())}>
      <div className="field-row">
        <Select name="kind" label={t.kind}>
          {KINDS.map((kind) => (
            <option key={kind} value={kind}>
              {lifting.measures[kind]}
            </option>
          ))}
        </Select>
        <WeightField key={recorded} name="weight" label={lifting.weight} />
        <WeightField name="bodyweight" label={lifting.bodyweight} />
        <SexSelect value={sex ?? lastSex ?? ""} onChange={({ target }) => setSex(target.value)} />
      </div>
      <div className="row spread">
        <p className="muted small">{t.isPublic}</p>
        <Submit>{t.record}</Submit>
      </div>
    </Form>
  );
}
