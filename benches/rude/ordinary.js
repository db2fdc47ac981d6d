// The members whom the rude caller must not slow: each at an address of their own.

import { seededRandom } from "../../tests/clients/support/random.js";
import { times } from "../support/language.js";
import { atRate } from "../support/timing.js";
import { Caller, mutation, subscribe } from "./client.js";

export const MEMBERS = 40;
const RATE = 200;

const POST = "id score viewerVote author { username }";
const FEED = `{ questions { nodes { ${POST} title excerpt tags { name } } } }`;
const THREAD = `query ($id: ID!) { question(id: $id) { ${POST} bodyHtml answers { nodes { ${POST} bodyHtml comments { nodes { ${POST} bodyHtml } } } } } }`;

export async function gather(url, { members, questions }) {
  const random = seededRandom(1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const [listener, ...callers] = members.map(({ token }, index) => new Caller(url, `127.0.1.${index + 1}`, token));
  const awaited = new Map();
  const socket = await listener.connect((text) => awaited.get(JSON.parse(text).payload?.data?.messageEvents.message?.body)?.());
  subscribe(socket, 1, "subscription { messageEvents { message { body } } }");

  /** Timed until the recipient has it. */
  async function message(caller) {
    const body = crypto.randomUUID();
    const arrival = new Promise((resolve) => awaited.set(body, resolve));
    const sent = await caller.send(mutation("sendMessage"), { input: { recipientId: members[0].id, body } });
    if (sent.outcome === "ok") await arrival;
    return sent;
  }
  const acts = [
    ...times(9, () => (caller) => caller.send(FEED)),
    ...times(8, () => (caller) => caller.send(THREAD, { id: pick(questions) })),
    ...times(2, () => (caller) => caller.send(mutation("vote"), { input: { subjectId: pick(questions), direction: pick(["UP", "DOWN"]) } })),
    message,
  ];

  return {
    /** Resolves to the time of each request. */
    act: (seconds) =>
      atRate(RATE, times(RATE * seconds, () => pick(acts)), async (act) => {
        const started = performance.now();
        const { outcome } = await act(pick(callers)).catch((error) => ({ outcome: error.code }));
        return { ms: performance.now() - started, outcome };
      }),
    close: () => [listener, ...callers].forEach((caller) => caller.close()),
  };
}
