// A caller with a loopback address of its own, who reads no more of a reply than its error code.

import { once } from "node:events";
import { Agent, request } from "node:http";

import WebSocket from "ws";

export class Caller {
  #agent;
  #url;
  #address;
  #token;
  #sockets = [];

  constructor(url, address, token) {
    [this.#url, this.#address, this.#token] = [url, address, token];
    this.#agent = new Agent({ keepAlive: true, noDelay: true, localAddress: address });
  }

  /** Resolves once the head of the reply is there. */
  async start(query, variables) {
    const headers = { "content-type": "application/json", ...(this.#token && { authorization: `Bearer ${this.#token}` }) };
    const sent = request(this.#url, { method: "POST", agent: this.#agent, headers });
    return (await once(sent.end(JSON.stringify({ query, variables })), "response"))[0];
  }

  send(query, variables) {
    return this.#finish(this.start(query, variables));
  }

  fetch(path) {
    const sent = request(new URL(path, this.#url), { agent: this.#agent });
    return this.#finish(once(sent.end(), "response").then(([response]) => response));
  }

  /** `outcome` is an error's code, or "ok". */
  async #finish(response) {
    const started = performance.now();
    let [tail, bytes] = [Buffer.alloc(0), 0];
    for await (const chunk of await response) {
      tail = Buffer.concat([tail, chunk.subarray(-200)]).subarray(-200);
      bytes += chunk.length;
    }
    return { ms: performance.now() - started, bytes, outcome: tail.toString().match(/"code":"(\w+)"/)?.[1] ?? "ok" };
  }

  /** Resolves to an acknowledged socket. `receive` gets each later message, unparsed. */
  async connect(receive = () => {}) {
    const socket = new WebSocket(this.#url.replace("http", "ws"), "graphql-transport-ws", { localAddress: this.#address, perMessageDeflate: false });
    this.#sockets.push(socket);
    await once(socket, "open");
    socket.send(JSON.stringify({ type: "connection_init", payload: this.#token ? { authorization: `Bearer ${this.#token}` } : {} }));
    await once(socket, "message");
    // The server may close a rude socket at any time.
    return socket.on("error", () => {}).on("message", receive);
  }

  close() {
    this.#agent.destroy();
    for (const socket of this.#sockets) socket.terminate();
  }
}

export const subscribe = (socket, id, query, variables) => socket.send(JSON.stringify({ type: "subscribe", id: String(id), payload: { query, variables } }));

export const mutation = (name, selection = "") =>
  `mutation ($input: ${name[0].toUpperCase()}${name.slice(1)}Input!) { ${name}(input: $input) { ${selection} userErrors { code } } }`;
