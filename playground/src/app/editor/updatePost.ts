import { client } from "../api/client.ts";
import { accepted, refusal } from "../api/errors.ts";
import type { PostState } from "../api/schema.generated.ts";
import { EditPostDocument } from "../thread/acts.generated.ts";
import { t } from "./strings.ts";

interface Posted {
  id: string;
  revision: number;
  state: PostState;
  sourceBody: string | null;
  sourceTitle?: string | null;
}

interface Text {
  body: string;
  title?: string;
  tags?: string[];
}

/** Gives a post the draft's latest text, in case it was made by an earlier try. */
export async function updatePost<Post extends Posted>(post: Post, text: Text): Promise<Post> {
  const isCurrent = post.sourceBody === text.body && post.sourceTitle === text.title;
  if (post.state !== "VISIBLE") {
    if (isCurrent) return post;
    throw refusal(t.heldUnchanged);
  }
  // The server knows best whether tags differ, and makes no revision if nothing does.
  if (isCurrent && !text.tags) return post;
  const input = { postId: post.id, baseRevision: post.revision, ...text };
  const { data } = await client.mutate({ mutation: EditPostDocument, variables: { input } });
  return { ...post, ...accepted(data?.editPost).post };
}
