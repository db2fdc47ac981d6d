import { CombinedGraphQLErrors } from "@apollo/client";
import type { GraphQLFormattedError } from "graphql";

import { basePath } from "../../basePath.ts";
import { locale } from "../i18n/language.ts";
import { refusal } from "./errors.ts";
import { t } from "./strings.ts";

export const IMAGE_TYPES = "image/jpeg,image/png,image/gif,image/webp";
/** The server's limit. Checking it here spares a long upload that would be refused. */
const MAX_MEBIBYTES = 20;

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
  if (file.size > MAX_MEBIBYTES * 2 ** 20) throw refusal(t.imageTooLarge(MAX_MEBIBYTES));
  const response = await fetch(`${basePath}/uploads`, {
    method: "POST",
    headers: { "accept-language": locale },
    body: file,
  });
  // A proxy may have a lower limit, and its reply is not JSON.
  if (response.status === 413) throw refusal(t.tooLargeForSite);
  const reply = (await response.json()) as UploadedImage | { errors: GraphQLFormattedError[] };
  if ("errors" in reply) throw new CombinedGraphQLErrors(reply);
  return reply;
}
