// The page's one WebSocket, which also tells whether the server can be reached.

import { makeVar } from "@apollo/client";
import { createClient } from "graphql-ws";
import { firstValueFrom, fromEvent, race, Subject, timer } from "rxjs";

import { SOCKET_URL } from "../../basePath.ts";

const PING_INTERVAL_MS = 15_000;
const PONG_DEADLINE_MS = 10_000;
const LONGEST_RETRY_WAIT_MS = 10_000;

export const isOfflineVar = makeVar(false);
export const reconnections = new Subject<undefined>();

let pongDeadline: number | undefined;

export const socket = createClient({
  url: SOCKET_URL,
  lazy: false,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  async retryWait(retries) {
    // The jitter keeps a restarted server from getting all of its clients at once.
    const wait = Math.min(500 * 1.5 ** retries, LONGEST_RETRY_WAIT_MS) * (0.5 + Math.random());
    await firstValueFrom(race(timer(wait), fromEvent(window, "online")));
  },
  keepAlive: PING_INTERVAL_MS,
  on: {
    connected(_socket, _payload, wasRetry) {
      isOfflineVar(false);
      if (wasRetry) reconnections.next(undefined);
    },
    closed() {
      clearTimeout(pongDeadline);
      isOfflineVar(true);
    },
    // A socket whose network has gone can look open for minutes.
    ping(wasReceived) {
      if (!wasReceived) pongDeadline = window.setTimeout(hangUp, PONG_DEADLINE_MS);
    },
    pong(wasReceived) {
      if (wasReceived) clearTimeout(pongDeadline);
    },
  },
});

function hangUp() {
  socket.terminate();
}

window.addEventListener("offline", hangUp);
