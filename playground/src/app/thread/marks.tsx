// What moderators can mark a question as.

import { useMutation } from "@apollo/client/react";
import { Copy, Lock, Pin, Star } from "lucide-react";
import { useState } from "react";

import { accepted, Refusal } from "../api/errors.ts";
import type { MarkQuestionInput } from "../api/schema.generated.ts";
import { postIdIn, useQuestionAt } from "../posts/useQuestionAt.ts";
import { useSimilarQuestions } from "../questions/useSimilarQuestions.ts";
import { ActionButton } from "../ui/ActionButton.tsx";
import { FormDialog } from "../ui/Dialog.tsx";
import { Choice, Field, type FormValues } from "../ui/Form.tsx";
import { useDebounced } from "../ui/useDebounced.ts";
import { MarkQuestionDocument } from "./acts.generated.ts";
import { t } from "./strings.ts";
import type { Thread } from "./types.ts";

const SWITCHES = [
  { name: "isPinned", Icon: Pin, on: t.pin, off: t.unpin },
  { name: "isFeatured", Icon: Star, on: t.feature, off: t.unfeature },
  { name: "isLocked", Icon: Lock, on: t.lock, off: t.unlock },
] as const;

function useMark(questionId: string) {
  const [mark] = useMutation(MarkQuestionDocument);
  return async (marks: Omit<MarkQuestionInput, "questionId">) =>
    accepted((await mark({ variables: { input: { questionId, ...marks } } })).data?.markQuestion);
}

export function MarkButtons(props: { question: Thread; onDuplicate: () => void }) {
  const { question, onDuplicate } = props;
  const mark = useMark(question.id);
  return (
    <>
      {SWITCHES.map(({ name, Icon, on, off }) => (
        <ActionButton key={name} className="" action={() => mark({ [name]: !question[name] })}>
          <Icon /> {question[name] ? off : on}
        </ActionButton>
      ))}
      {question.isDuplicate ? (
        <ActionButton className="" action={() => mark({ duplicateOfId: null })}>
          <Copy /> {t.reopen}
        </ActionButton>
      ) : (
        <button onClick={onDuplicate}>
          <Copy /> {t.closeAsDuplicate}
        </button>
      )}
    </>
  );
}

/** The other questions that some words, or a pasted address, may mean. */
function useOriginals(typed: string, duplicateId: string) {
  const postId = postIdIn(typed);
  const addressed = useQuestionAt(postId);
  const similar = useSimilarQuestions(postId ? "" : typed, duplicateId);
  return addressed && addressed.id !== duplicateId ? [addressed] : similar;
}

export function DuplicateDialog({ question, onClose }: { question: Thread; onClose: () => void }) {
  const mark = useMark(question.id);
  const [words, setWords] = useState(question.title);
  const candidates = useOriginals(useDebounced(words.trim()), question.id);

  async function submit({ text }: FormValues) {
    if (!text("original")) {
      throw new Refusal([{ code: "NOT_FOUND", field: "words", message: t.tryOtherWords }]);
    }
    await mark({ duplicateOfId: text("original") });
  }

  return (
    <FormDialog
      title={t.closeAsDuplicate}
      submitLabel={t.closeQuestion}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field
        name="words"
        type="search"
        label={t.findOriginal}
        hint={t.findOriginalHint}
        value={words}
        onChange={(event) => setWords(event.target.value)}
        maxLength={256}
      />
      <fieldset>
        <legend>{candidates.length > 0 ? t.original : t.noOriginal}</legend>
        {candidates.map(({ id, title }) => (
          <Choice key={id} type="radio" name="original" value={id} label={title} required />
        ))}
      </fieldset>
    </FormDialog>
  );
}
