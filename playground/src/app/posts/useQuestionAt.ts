import { skipToken, useQuery } from "@apollo/client/react";

import { placeOf } from "./place.ts";
import { FindPostDocument } from "./posts.generated.ts";

/** The id in a pasted address of a question or a post. */
export const postIdIn = (text: string) => /\/(?:questions|posts)\/([\w-]+)/.exec(text)?.[1];

/** The question that a post is or stands under, if there is such a post. */
export function useQuestionAt(postId: string | undefined) {
  const { data } = useQuery(FindPostDocument, postId ? { variables: { id: postId } } : skipToken);
  const place = postId && data ? placeOf(data.node) : null;
  return place && { id: place.questionId, title: place.title };
}
