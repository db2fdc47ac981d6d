// The running subscription. GraphiQL ends its own on every change of tab, so the page holds it.

import { createClient, type SubscribePayload } from "graphql-ws";

import { SOCKET_URL } from "../basePath.ts";
import { createStore } from "./store.ts";

const MAX_EVENTS = 50;

interface Live {
  name?: string;
  status: "connecting" | "listening" | "stopped";
  /** Newest first. */
  events: { number: number; body: unknown }[];
}

export const live = createStore<Live>({ status: "stopped", events: [] });

let closeSocket: (() => void) | undefined;

/**
 * Replaces the running subscription. Resolves once the server has taken it on, and rejects with
 * the reason if it has not.
 */
export function startListening(request: SubscribePayload, authorization: string | null) {
  stopListening();
  live.update({ name: request.operationName ?? "Subscription", status: "connecting", events: [] });

  const socket = createClient({
    url: SOCKET_URL,
    // An empty one keeps the site's cookie from signing the socket in.
    connectionParams: { authorization: authorization ?? "" },
    // A quiet reconnection would hide that events were missed.
    retryAttempts: 0,
  });

  return new Promise<void>((resolve, reject) => {
    let isOpen = true;
    const whileOpen =
      <Value>(handle: (value: Value) => void) =>
      (value: Value) => {
        if (isOpen) handle(value);
      };
    const error = whileOpen((cause: unknown) => {
      const message = describe(cause);
      record({ errors: [{ message }] });
      reject(new Error(message));
      stopListening();
    });
    const complete = () => undefined;

    const unsubscribe = socket.subscribe(request, { next: whileOpen(record), error, complete });
    // The protocol confirms no subscription, but wenda handles a socket's messages in order.
    const confirm = whileOpen(() => {
      live.update({ status: "listening" });
      resolve();
    });
    socket.subscribe({ query: "{ __typename }" }, { next: confirm, error, complete });

    closeSocket = () => {
      isOpen = false;
      unsubscribe();
      reject(new Error("The subscription was stopped."));
    };
  });
}

export function stopListening() {
  closeSocket?.();
  closeSocket = undefined;
  live.update({ status: "stopped" });
}

function record(body: unknown) {
  const { events } = live.get();
  const number = (events[0]?.number ?? 0) + 1;
  live.update({ events: [{ number, body }, ...events].slice(0, MAX_EVENTS) });
}

function describe(cause: unknown): string {
  if (Array.isArray(cause)) return cause.map(({ message }: Error) => message).join(" ");
  if (cause instanceof CloseEvent)
    return `The socket closed: ${String(cause.code)} ${cause.reason}`;
  return cause instanceof Error ? cause.message : "The socket could not connect.";
}
