// Sends what GraphiQL runs to this page's own server.

import type { Fetcher, FetcherOpts, FetcherParams } from "@graphiql/toolkit";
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

export const fetcher: Fetcher = (params, options) =>
  // GraphiQL would print a thrown error's stack.
  run(params, options).catch((error: unknown) => ({
    errors: [new GraphQLError((error as Error).message)],
  }));

async function run(params: FetcherParams, options?: FetcherOpts): Promise<ExecutionResult> {
  const headers = withDefaults(options?.headers);
  const authorization = headers.get("authorization");
  const operation = findOperation(params);
  if (!operation) return post(params, headers);

  const request = {
    query: params.query,
    operationName: operation.name?.value,
    variables: fillVariables(operation, (params.variables ?? {}) as Record<string, unknown>),
  };
  if (operation.operation === OperationTypeNode.SUBSCRIPTION) {
    await startListening(request, authorization);
    return { extensions: { playground: LISTENING_NOTE } };
  }
  const result = await post(request, headers);
  if (result.data) rememberResult(operation, result.data, authorization);
  return result;
}

/** A typed header wins, even an empty Authorization, which is how to act as a visitor. */
function withDefaults(typed: Record<string, string> | undefined) {
  const headers = new Headers(typed);
  const defaults = {
    accept: "application/json",
    "content-type": "application/json",
    authorization: rememberedAuthorization(),
  };
  for (const [name, value] of Object.entries(defaults)) {
    if (value && !headers.has(name)) headers.set(name, value);
  }
  return headers;
}

/** Nothing for a broken document, which is left for the server to explain. */
function findOperation({ query, operationName }: FetcherParams) {
  try {
    const document = parse(query);
    // For a moment after a change of tab, GraphiQL still gives the previous tab's operation name.
    return getOperationAST(document, operationName) ?? getOperationAST(document);
  } catch {
    return undefined;
  }
}

async function post(request: FetcherParams, headers: Headers) {
  const body = JSON.stringify(request);
  // With the session cookie, a request with no token would still be signed in.
  const response = await fetch(API_PATH, { method: "POST", headers, body, credentials: "omit" });
  if (!response.headers.get("content-type")?.includes("json")) {
    throw new Error(`The server answered ${String(response.status)} ${response.statusText}`);
  }
  return (await response.json()) as ExecutionResult;
}
