import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

/** An HTTPS server on loopback, which ends with the test. Resolves to its origin. */
export async function serveTls(t, { certificate, key }, handle) {
  const server = createServer({ cert: readFileSync(certificate), key: readFileSync(key) }, handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `https://127.0.0.1:${server.address().port}`;
}
