// The two ways for a post to leave its thread. Both can be undone from its own address.

import { useApolloClient, useMutation } from "@apollo/client/react";

import { accepted } from "../api/errors.ts";
import { FormDialog } from "../ui/Dialog.tsx";
import { ReasonDialog } from "../ui/ReasonDialog.tsx";
import { t as common } from "../ui/strings.ts";
import { toast } from "../ui/toast.ts";
import { DeletePostDocument, HideThreadPostDocument } from "./acts.generated.ts";
import { t } from "./strings.ts";
import { removeFromThread, type Entity } from "./threadCache.ts";
import type { Post } from "./types.ts";

/** What an accepted answer earns its author, unless they asked the question. */
const ACCEPTANCE_POINTS = 15;

interface Props {
  post: Post;
  parent: Entity | null;
  askerId?: string;
  onClose: () => void;
}

/** The reputation that goes with an accepted answer. Null for any other post. */
function pointsAtStake({ post, askerId }: Props) {
  if (post.__typename !== "Answer" || !post.isAccepted) return null;
  return post.author && post.author.id !== askerId ? ACCEPTANCE_POINTS : 0;
}

export function DeleteDialog(props: Props) {
  const { post, parent, onClose } = props;
  const points = pointsAtStake(props);
  const { cache } = useApolloClient();
  const [deletePost] = useMutation(DeletePostDocument);

  async function submit() {
    accepted((await deletePost({ variables: { postId: post.id } })).data?.deletePost);
    removeFromThread(cache, parent, post.id);
    toast(t.deleted);
  }

  return (
    <FormDialog
      title={t.deleteTitle}
      submitLabel={common.delete}
      isDangerous
      onSubmit={submit}
      onClose={onClose}
    >
      <p>{t.deleteHelp}</p>
      {points !== null && <p className="notice warning">{t.deleteAccepted(points)}</p>}
    </FormDialog>
  );
}

export function HideDialog(props: Props) {
  const { post, parent, onClose } = props;
  const points = pointsAtStake(props);
  const { cache } = useApolloClient();
  const [hide] = useMutation(HideThreadPostDocument);

  async function submit(reason: string) {
    const input = { postId: post.id, reason };
    accepted((await hide({ variables: { input } })).data?.hidePost);
    removeFromThread(cache, parent, post.id);
    toast(t.hidden);
  }

  return (
    <ReasonDialog
      title={common.hideTitle}
      effect={points ? `${common.hideEffect} ${t.hideAccepted(points)}` : common.hideEffect}
      submitLabel={common.hide}
      onSubmit={submit}
      onClose={onClose}
    />
  );
}
