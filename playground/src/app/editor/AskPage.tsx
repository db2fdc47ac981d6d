import { useMutation } from "@apollo/client/react";
import { useNavigate, useSearchParams } from "react-router";

import { accepted, present } from "../api/errors.ts";
import { paths } from "../paths.ts";
import { QuestionLinks } from "../questions/QuestionLinks.tsx";
import { useSimilarQuestions } from "../questions/useSimilarQuestions.ts";
import { RequireViewer } from "../session/RequireViewer.tsx";
import { Page } from "../ui/Page.tsx";
import { useDebounced } from "../ui/useDebounced.ts";
import { AskQuestionDocument } from "./ask.generated.ts";
import { DraftForm } from "./DraftForm.tsx";
import { MarkdownEditor } from "./MarkdownEditor.tsx";
import { sendDraft } from "./sendDraft.ts";
import { t } from "./strings.ts";
import { chosenTags, TagsField } from "./TagsField.tsx";
import { TitleField } from "./TitleField.tsx";
import { updatePost } from "./updatePost.ts";
import { useDraft } from "./useDraft.ts";

export function AskPage() {
  return (
    <RequireViewer>
      <Page title={t.askTitle} intro={t.askIntro}>
        <AskForm />
      </Page>
    </RequireViewer>
  );
}

function AskForm() {
  const navigate = useNavigate();
  const tags = useSearchParams()[0].getAll("tag");
  const draft = useDraft("question", { title: "", body: "", tags, newTag: "" });
  const { title, body } = draft.fields;
  const similar = useSimilarQuestions(useDebounced(title.trim(), 400));
  const [ask] = useMutation(AskQuestionDocument);

  async function submit() {
    const text = { title, body, tags: chosenTags(draft.fields) };
    const { sent, isDone } = await sendDraft(draft, {
      async send(clientKey) {
        const { data } = await ask({ variables: { input: { ...text, clientKey } } });
        return present(accepted(data?.askQuestion).question);
      },
      update: (question) => updatePost(question, text),
    });
    if (isDone) await navigate(paths.question(sent.id), { replace: true });
  }

  return (
    <DraftForm className="form card" draft={draft} submitLabel={t.postQuestion} onSubmit={submit}>
      <TitleField
        hint={t.titleHint}
        value={title}
        onChange={(event) => draft.change({ title: event.target.value })}
        autoFocus
      />
      {similar.length > 0 && (
        <section className="notice similar" aria-label={t.similar}>
          <h2 className="side-heading">{t.similar}</h2>
          <QuestionLinks questions={similar} />
        </section>
      )}
      <MarkdownEditor name="body" label={t.details} draft={draft} />
      <TagsField value={draft.fields} onChange={draft.change} />
    </DraftForm>
  );
}
