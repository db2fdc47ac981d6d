import { paths } from "../paths.ts";
import type { FindPostQuery } from "./posts.generated.ts";

/** The id and title of a post's question, and the post's address in it. Null for what is no post. */
export function placeOf(node: FindPostQuery["node"]) {
  const above = node?.__typename === "Comment" ? node.parent : node;
  const question = above?.__typename === "Answer" ? above.question : above;
  if (!node || question?.__typename !== "Question") return null;
  const path = node === question ? paths.question(node.id) : paths.inThread(question.id, node.id);
  return { questionId: question.id, title: question.title, path };
}
