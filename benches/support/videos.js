// Sending a video to the lifting module, and waiting for its analysis.

import { mutate } from "../../tests/clients/support/api.js";
import { withClient } from "./transports.js";

/** Resolves to the id of its bar path. */
export async function uploadVideo(url, { token }, bytes) {
  const response = await fetch(new URL("/lifting/videos", url), { method: "POST", headers: { authorization: `Bearer ${token}` }, body: bytes });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()).id;
}

/** Resolves when the analysis is done, and rejects if it fails. */
export async function analyse(url, { token }, barPathId, plate) {
  await mutate(url, token, { field: "trackBarPath", input: { barPathId, plate } });
  await withClient("http", url, token, (client) => new Promise((resolve, fail) => {
    function next({ barPathChanged: { state, failureMessage } }) {
      if (state === "DONE") resolve();
      else if (state === "FAILED") fail(new Error(failureMessage));
    }
    const document = "subscription ($barPathId: ID!) { barPathChanged(barPathId: $barPathId) { state failureMessage } }";
    client.subscribe(document, { barPathId }, { next, fail }).catch(fail);
  }));
}
