import { useMutation } from "@apollo/client/react";

import { accepted } from "../../api/errors.ts";
import type { WordRule } from "../../api/schema.generated.ts";
import { FormDialog } from "../../ui/Dialog.tsx";
import { Choice, TextArea, type FormValues } from "../../ui/Form.tsx";
import { toast } from "../../ui/toast.ts";
import { t } from "./strings.ts";
import { SetWordsDocument } from "./words.generated.ts";

export const RULES = ["MASK", "HOLD", "REJECT", "ALLOW"] as const satisfies WordRule[];

const WORDS_AT_ONCE = 1000;
/** Line breaks, and all that the server refuses within a word. */
const SEPARATORS = /[\n\t,，、;；|｜]/;

export function AddWordsDialog({ onAdded, onClose }: { onAdded: () => void; onClose: () => void }) {
  const [setWords] = useMutation(SetWordsDocument);

  async function submit({ text }: FormValues) {
    const rule = text("rule") as WordRule;
    const words = text("words")
      .split(SEPARATORS)
      .map((word) => word.trim())
      .filter(Boolean);
    let count = 0;
    try {
      while (words.length > 0) {
        const input = { words: words.splice(0, WORDS_AT_ONCE), rule };
        count += accepted((await setWords({ variables: { input } })).data?.setWords).words.length;
      }
    } finally {
      // The batches before a refused one are saved.
      if (count > 0) {
        toast(t.added(count));
        onAdded();
      }
    }
  }

  return (
    <FormDialog title={t.add} submitLabel={t.addSubmit} onSubmit={submit} onClose={onClose}>
      <TextArea name="words" label={t.words} hint={t.wordsHint} rows={5} required />
      <fieldset>
        <legend>{t.rule}</legend>
        {RULES.map((rule) => (
          <Choice
            key={rule}
            type="radio"
            name="rule"
            value={rule}
            defaultChecked={rule === "MASK"}
            label={
              <>
                {t.rules[rule]}
                <br />
                <span className="muted small">{t.effects[rule]}</span>
              </>
            }
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}
