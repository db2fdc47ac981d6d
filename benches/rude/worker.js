// The rude caller's own thread. It gives way to the others, so that its own work does not show in their times.

import { setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";

import { times } from "../support/language.js";
import { CASES } from "./cases.js";
import { Caller } from "./client.js";

const CONNECTIONS = 64;

const { name, url, rude, accompliceToken, prepared, seconds } = workerData;
const { request, act } = CASES[name];
const [caller, accomplice] = [new Caller(url, "127.0.2.1", rude.token), new Caller(url, "127.0.2.2", accompliceToken)];
const deadline = performance.now() + seconds * 1000;
const [outcomes, isOver] = [{}, () => performance.now() > deadline];
let [alone, sent] = [undefined, 0];

function note(result) {
  alone ??= result;
  outcomes[result.outcome] = (outcomes[result.outcome] ?? 0) + 1;
}

async function send() {
  const { query, variables } = request(prepared, sent++);
  note(await caller.send(query, variables).catch((error) => ({ outcome: error.code })));
}

// The first is timed by itself, before the thread gives way.
if (request) await send();
setPriority(10);
const flood = () => Promise.all(times(CONNECTIONS, async () => { while (!isOver()) await send(); }));
const acting = request ? flood() : act({ caller, accomplice, rude, note, isOver }, prepared);
await Promise.race([acting.then(() => new Promise(() => {})), sleep(deadline - performance.now())]);
parentPort.postMessage({ alone, outcomes });
