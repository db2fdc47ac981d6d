import { useMutation } from "@apollo/client/react";

import { accepted, present } from "../api/errors.ts";
import { sendDraft } from "../editor/sendDraft.ts";
import { updatePost } from "../editor/updatePost.ts";
import type { Draft } from "../editor/useDraft.ts";
import { useViewer } from "../session/session.ts";
import { toast } from "../ui/toast.ts";
import { PostCommentDocument } from "./acts.generated.ts";
import { t } from "./strings.ts";
import { addToThread, type Entity } from "./threadCache.ts";
import type { Comment } from "./types.ts";

interface NewComment {
  body: string;
  clientKey: string;
  replyTo: Comment["replyTo"];
}

/** The comment is shown at once, and Apollo takes it back if it is refused. */
export function usePostComment(parent: Entity) {
  const viewer = useViewer();
  const [mutate] = useMutation(PostCommentDocument);

  async function post({ body, clientKey, replyTo }: NewComment) {
    const expected: Comment = {
      __typename: "Comment",
      id: clientKey,
      clientKey,
      sourceBody: body,
      bodyHtml: "",
      author: viewer?.user ?? null,
      replyTo,
      createdAt: new Date().toISOString(),
      editedAt: null,
      revision: 1,
      credit: null,
      score: 0,
      viewerVote: "NONE",
      viewerHasBookmarked: false,
      viewerCanEdit: false,
      viewerCanDelete: false,
    };
    const { data } = await mutate({
      variables: { input: { parentId: replyTo?.id ?? parent.id, body, clientKey } },
      optimisticResponse: {
        postComment: {
          __typename: "PostCommentPayload",
          comment: { ...expected, state: "VISIBLE" },
          userErrors: [],
        },
      },
      update(cache, { data }) {
        const comment = data?.postComment.comment;
        if (comment?.state === "VISIBLE") addToThread(cache, parent, comment);
      },
    });
    return present(accepted(data?.postComment).comment);
  }

  return async function send(draft: Draft, replyTo: Comment["replyTo"]) {
    const { body } = draft.fields;
    const { sent } = await sendDraft(draft, {
      send: (clientKey) => post({ body, clientKey, replyTo }),
      update: (comment) => updatePost(comment, { body }),
    });
    if (sent.state === "HELD") toast(t.held);
  };
}
