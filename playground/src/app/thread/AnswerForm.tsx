import { useApolloClient, useMutation } from "@apollo/client/react";
import { Link, useNavigate } from "react-router";

import { accepted, present } from "../api/errors.ts";
import { DraftForm } from "../editor/DraftForm.tsx";
import { MarkdownEditor } from "../editor/MarkdownEditor.tsx";
import { sendDraft } from "../editor/sendDraft.ts";
import { StrandedDrafts } from "../editor/StrandedDrafts.tsx";
import { updatePost } from "../editor/updatePost.ts";
import { useDraft } from "../editor/useDraft.ts";
import { paths } from "../paths.ts";
import { useViewer } from "../session/session.ts";
import { useReturnPath } from "../session/useSignIn.ts";
import { toast } from "../ui/toast.ts";
import { PostAnswerDocument } from "./acts.generated.ts";
import { t } from "./strings.ts";
import { addToThread } from "./threadCache.ts";
import type { Thread } from "./types.ts";

export function AnswerForm({ thread }: { thread: Thread }) {
  const viewer = useViewer();
  const returnPath = useReturnPath();
  if (viewer) {
    return (
      <>
        <StrandedDrafts />
        {thread.viewerCanAnswer && <MemberAnswerForm thread={thread} />}
      </>
    );
  }
  if (thread.isLocked || thread.isDuplicate || thread.isTombstone) return null;
  return (
    <p className="card row spread">
      {t.knowTheAnswer}
      <Link className="button primary" to={paths.signIn(returnPath)}>
        {t.signInToAnswer}
      </Link>
    </p>
  );
}

function MemberAnswerForm({ thread }: { thread: Thread }) {
  const { cache } = useApolloClient();
  const navigate = useNavigate();
  const draft = useDraft(`answer:${thread.id}`, { body: "" });
  const [post] = useMutation(PostAnswerDocument);

  async function submit() {
    const { body } = draft.fields;
    const { sent: answer, isDone } = await sendDraft(draft, {
      async send(clientKey) {
        const input = { questionId: thread.id, body, clientKey };
        return present(accepted((await post({ variables: { input } })).data?.postAnswer).answer);
      },
      update: (answer) => updatePost(answer, { body }),
    });
    if (answer.state !== "VISIBLE") {
      toast(t.held);
      return;
    }
    addToThread(cache, thread, answer);
    const here = { search: location.search, hash: answer.id };
    if (isDone) await navigate(here, { replace: true, preventScrollReset: true });
  }

  return (
    <DraftForm
      className="form card answer-form"
      draft={draft}
      submitLabel={t.postAnswer}
      onSubmit={submit}
    >
      <MarkdownEditor name="body" label={t.yourAnswer} draft={draft} />
    </DraftForm>
  );
}
