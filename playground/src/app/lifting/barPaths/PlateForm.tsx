import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { accepted } from "../../api/errors.ts";
import type { PlateBoxInput } from "../../api/schema.generated.ts";
import { Field, Form, Submit } from "../../ui/Form.tsx";
import { TrackBarPathDocument, type StillFragment } from "./barPaths.generated.ts";
import { PlateCanvas } from "./PlateCanvas.tsx";
import { t } from "./strings.ts";

const SIDES = ["x", "y", "width", "height"] as const;

interface Props {
  barPathId: string;
  frame: StillFragment;
  last: PlateBoxInput | null;
  onSent: () => void;
}

export function PlateForm({ barPathId, frame, last, onSent }: Props) {
  const [track] = useMutation(TrackBarPathDocument);
  // A field holds text, and is empty while it is typed afresh.
  const [fields, setFields] = useState<Record<keyof PlateBoxInput, number | string>>(
    last ?? middleOf(frame),
  );
  const plate = {
    x: Number(fields.x),
    y: Number(fields.y),
    width: Number(fields.width),
    height: Number(fields.height),
  };

  async function submit() {
    accepted((await track({ variables: { input: { barPathId, plate } } })).data?.trackBarPath);
    onSent();
  }

  return (
    <Form className="form card" onSubmit={submit}>
      <div>
        <h2>{t.draw}</h2>
        <p className="muted small">{t.drawHint}</p>
      </div>
      <PlateCanvas frame={frame} box={plate} onDraw={setFields} />
      <div className="field-row">
        {SIDES.map((side) => (
          <Field
            key={side}
            name={side}
            label={t.sides[side]}
            type="number"
            min={0}
            max={side === "x" || side === "width" ? frame.width : frame.height}
            value={fields[side]}
            onChange={({ target }) => setFields({ ...fields, [side]: target.value })}
            required
          />
        ))}
      </div>
      <div className="row spread">
        <p className="muted small">{t.frameSize(frame.width, frame.height)}</p>
        <Submit>{t.track}</Submit>
      </div>
    </Form>
  );
}

function middleOf({ width, height }: StillFragment) {
  const side = Math.round(Math.min(width, height) / 4);
  const inset = (length: number) => Math.round((length - side) / 2);
  return { x: inset(width), y: inset(height), width: side, height: side };
}
