import { useApolloClient, useMutation } from "@apollo/client/react";

import { accepted, present } from "../api/errors.ts";
import { DraftForm } from "../editor/DraftForm.tsx";
import { MarkdownEditor } from "../editor/MarkdownEditor.tsx";
import { sendDraft } from "../editor/sendDraft.ts";
import { chosenTags, TagsField } from "../editor/TagsField.tsx";
import { TitleField } from "../editor/TitleField.tsx";
import { useDraft } from "../editor/useDraft.ts";
import { t as common } from "../ui/strings.ts";
import { toast } from "../ui/toast.ts";
import { EditPostDocument } from "./acts.generated.ts";
import { t } from "./strings.ts";
import { removeFromThread, type Entity } from "./threadCache.ts";
import type { Post } from "./types.ts";

interface Props {
  post: Post;
  parent: Entity | null;
  autoFocus: boolean;
  onClose: () => void;
}

export default function EditForm({ post, parent, autoFocus, onClose }: Props) {
  const question = post.__typename === "Question" ? post : null;
  const { cache } = useApolloClient();
  const [edit] = useMutation(EditPostDocument);
  const draft = useDraft(`edit:${post.id}`, {
    baseRevision: post.revision,
    body: post.sourceBody ?? "",
    title: question?.sourceTitle ?? "",
    tags: question?.tags.map(({ name }) => name) ?? [],
    newTag: "",
  });
  const { fields, attempt, change } = draft;
  const { body, title } = fields;
  // The member's own last try is no conflict.
  const isOwnRevision =
    post.revision === fields.baseRevision + 1 && post.sourceBody === attempt?.body;
  const baseRevision = isOwnRevision ? post.revision : fields.baseRevision;

  async function save() {
    change({ baseRevision });
    const ofQuestion = question && { title, tags: chosenTags(fields) };
    const input = { postId: post.id, baseRevision, body, ...ofQuestion };
    const { sent, isDone } = await sendDraft(draft, {
      send: async () =>
        present(accepted((await edit({ variables: { input } })).data?.editPost).post),
    });
    if (isDone) onClose();
    if (sent.state === "HELD") {
      toast(t.held);
      removeFromThread(cache, parent, post.id);
    }
  }

  return (
    <DraftForm draft={draft} submitLabel={common.save} onSubmit={save} onCancel={onClose}>
      {post.revision > baseRevision && post.sourceBody !== body && (
        <p className="notice warning" role="alert">
          {t.editedElsewhere}{" "}
          <button
            type="button"
            className="link-button"
            onClick={() => change({ baseRevision: post.revision })}
          >
            {t.keepMine}
          </button>
        </p>
      )}
      {question && (
        <TitleField value={title} onChange={(event) => change({ title: event.target.value })} />
      )}
      <MarkdownEditor
        name="body"
        label={t.text}
        hideLabel={!question}
        draft={draft}
        isCompact={post.__typename === "Comment"}
        autoFocus={autoFocus}
      />
      {question && <TagsField value={fields} onChange={change} />}
    </DraftForm>
  );
}
