// Sends what GraphiQL runs to this page's own server.

import {
  createTransport,
  type Transport,
  type TransportRequest,
  type TransportResponse,
} from "@graphiql/toolkit";
import {
  type ExecutionResult,
  getOperationAST,
  GraphQLError,
  OperationTypeNode,
  parse,
} from "graphql";

import { API_PATH } from "../basePath.ts";
import { startListening } from "./live.ts";
import { fillVariables, rememberedAuthorization, rememberResult } from "./memory.ts";

const LISTENING_NOTE = "Subscribed. Events appear in the panel below.";

const http = createTransport({
  url: API_PATH,
  supportedMethods: ["POST"],
  enableIncrementalDelivery: false,
  // With the session cookie, a request with no token would still be signed in.
  fetch: (url, options) => fetch(url, { ...options, credentials: "omit" }),
});

export const transport: Transport = {
  url: API_PATH,
  method: "POST",
  supportedMethods: ["POST"],
  // GraphiQL would print a thrown error's stack.
  send: (request) =>
    run(request).catch((error: unknown) =>
      note({ errors: [new GraphQLError((error as Error).message)] }),
    ),
};

async function run(typed: TransportRequest): Promise<TransportResponse> {
  const headers = withToken(typed.headers);
  const authorization = headers.get("authorization");
  const operation = findOperation(typed);
  if (!operation) return post(typed, headers);

  const request = {
    query: typed.query,
    operationName: operation.name?.value,
    variables: fillVariables(operation, typed.variables ?? {}),
  };
  if (operation.operation === OperationTypeNode.SUBSCRIPTION) {
    await startListening(request, authorization);
    return note({ extensions: { playground: LISTENING_NOTE } });
  }
  const response = await post({ ...typed, ...request }, headers);
  const { data } = response.body as ExecutionResult;
  if (data) rememberResult(operation, data, authorization);
  return response;
}

/** A result that is the playground's own, and no reply. */
function note(body: ExecutionResult): TransportResponse {
  return { ok: !body.errors, body, timing: { totalMs: 0 }, size: {} };
}

/** A typed header wins, even an empty Authorization, which is how to act as a visitor. */
function withToken(typed: Record<string, string> | undefined) {
  const headers = new Headers(typed);
  const remembered = rememberedAuthorization();
  if (remembered && !headers.has("authorization")) headers.set("authorization", remembered);
  return headers;
}

/** Nothing for a broken document, which is left for the server to explain. */
function findOperation({ query, operationName }: TransportRequest) {
  try {
    const document = parse(query);
    // For a moment after a change of tab, GraphiQL still gives the previous tab's operation name.
    return getOperationAST(document, operationName) ?? getOperationAST(document);
  } catch {
    return undefined;
  }
}

/** Without incremental delivery there is one reply. */
const post = (request: TransportRequest, headers: Headers) =>
  http.send({ ...request, headers: Object.fromEntries(headers) }) as Promise<TransportResponse>;
