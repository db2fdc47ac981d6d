import { CombinedGraphQLErrors } from "@apollo/client";
import type { GraphQLFormattedError } from "graphql";

import { basePath } from "../../basePath.ts";
import { locale } from "../i18n/language.ts";

export const IMAGE_TYPES = "image/jpeg,image/png,image/gif,image/webp";

interface UploadedImage {
  id: string;
  url: string;
  thumbnailUrl: string;
  squareUrl: string;
  width: number;
  height: number;
}

/** A refusal is thrown as Apollo would throw it, so `describeError` can tell it. */
export async function uploadImage(file: Blob) {
  const response = await fetch(`${basePath}/uploads`, {
    method: "POST",
    headers: { "accept-language": locale },
    body: file,
  });
  const reply = (await response.json()) as UploadedImage | { errors: GraphQLFormattedError[] };
  if ("errors" in reply) throw new CombinedGraphQLErrors(reply);
  return reply;
}
