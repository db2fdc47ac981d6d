import { CombinedGraphQLErrors } from "@apollo/client";
import type { GraphQLFormattedError } from "graphql";

import { basePath } from "../../../basePath.ts";
import { Refusal } from "../../api/errors.ts";
import { locale } from "../../i18n/language.ts";
import { t } from "./strings.ts";

const MAX_BYTES = 200 * 1024 * 1024;

type Reply = { id: string } | { errors: GraphQLFormattedError[] } | null;

interface Options {
  signal: AbortSignal;
  /** From 0 to 1. */
  onProgress: (sent: number) => void;
}

/** Resolves to the new bar path's id, or null if aborted. `fetch` cannot tell an upload's progress. */
export async function uploadVideo(file: Blob, { signal, onProgress }: Options) {
  if (file.size > MAX_BYTES) {
    throw new Refusal([{ code: "INVALID", field: "file", message: t.tooLarge }]);
  }
  const request = new XMLHttpRequest();
  request.open("POST", `${basePath}/lifting/videos`);
  request.setRequestHeader("accept-language", locale);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => onProgress(total && loaded / total);
  signal.addEventListener("abort", () => request.abort());
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(file);
  });
  if (signal.aborted) return null;

  const reply = request.response as Reply;
  if (!reply) throw new Error(`The upload ended with status ${request.status}.`);
  if ("errors" in reply) throw new CombinedGraphQLErrors(reply);
  return reply.id;
}
