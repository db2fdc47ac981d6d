import { useApolloClient } from "@apollo/client/react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";

import { DraftForm } from "../editor/DraftForm.tsx";
import { MarkdownEditor } from "../editor/MarkdownEditor.tsx";
import { useDraft } from "../editor/useDraft.ts";
import { hasRole, useViewer } from "../session/session.ts";
import { useMembersOnly } from "../session/useSignIn.ts";
import { LoadMore } from "../ui/LoadMore.tsx";
import { CommentItem } from "./CommentItem.tsx";
import { t } from "./strings.ts";
import { MoreCommentsDocument } from "./thread.generated.ts";
import { distinctNodes } from "./threadCache.ts";
import type { Answer, Comment, Thread } from "./types.ts";
import { usePostComment } from "./usePostComment.ts";

export function Comments({ parent, thread }: { parent: Thread | Answer; thread: Thread }) {
  const client = useApolloClient();
  const viewer = useViewer();
  const membersOnly = useMembersOnly();
  const [isSending, setIsSending] = useState(false);
  const send = usePostComment(parent);
  const mayComment = !thread.isLocked || hasRole(viewer, "MODERATOR");
  const draft = useDraft(`comment:${parent.id}`, { body: "", replyToId: "" }, mayComment);
  const [openings, setOpenings] = useState(0);
  const addButton = useRef<HTMLButtonElement>(null);

  const comments = distinctNodes(parent.comments.edges);
  const replyTo = comments.find(({ id }) => id === draft.fields.replyToId) ?? null;
  const isOpen = mayComment && (openings > 0 || draft.fields.body !== "");

  const open = (comment?: Comment) =>
    membersOnly(() => {
      if (isSending) return;
      draft.change({ replyToId: comment?.id ?? "" });
      setOpenings(openings + 1);
    });

  function cancel() {
    setOpenings(0);
    addButton.current?.focus();
  }

  // The form only hides meanwhile, so after a refusal it is back with its text and the reason.
  async function submit() {
    addButton.current?.focus({ preventScroll: true });
    setIsSending(true);
    try {
      await send(draft, replyTo);
      setOpenings(0);
    } finally {
      // At once, so that the field at fault can take the focus.
      flushSync(() => setIsSending(false));
    }
  }

  return (
    <div className="comments">
      {comments.length > 0 && (
        <ul aria-label={t.comments}>
          {comments.map((comment) => (
            <CommentItem
              key={comment.id}
              comment={comment}
              parent={parent}
              onReply={mayComment ? open(comment) : undefined}
            />
          ))}
        </ul>
      )}
      <LoadMore
        label={t.moreComments}
        pageInfo={parent.comments.pageInfo}
        list={{ name: parent.id, length: comments.length }}
        fetchMore={({ variables }) =>
          client.query({
            query: MoreCommentsDocument,
            variables: { id: parent.id, ...variables },
            fetchPolicy: "network-only",
          })
        }
      />
      {mayComment && (
        <button ref={addButton} className="add-comment" aria-disabled={isSending} onClick={open()}>
          {t.addComment}
        </button>
      )}
      {isOpen && (
        // A new key moves the focus to it again.
        <DraftForm
          key={openings}
          draft={draft}
          submitLabel={t.postComment}
          isCompact
          onSubmit={submit}
          onCancel={cancel}
          hidden={isSending}
        >
          <MarkdownEditor
            name="body"
            label={replyTo ? t.replyTo(replyTo.author?.displayName) : t.yourComment}
            hideLabel={!replyTo}
            draft={draft}
            isCompact
            autoFocus={openings > 0}
          />
        </DraftForm>
      )}
    </div>
  );
}
