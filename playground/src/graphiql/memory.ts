// What the page carries from one tab to the next, so that nothing is copied by hand.

import { Kind, type OperationDefinitionNode } from "graphql";

import { createStore } from "./store.ts";

interface Memory {
  member?: { token: string; username?: string };
  lastQuestionId?: string;
  /** The variables that the page supplied to the latest operation. */
  filledIn: Record<string, string>;
}

/** The parts of a mutation's payload that are worth keeping, if they were selected. */
interface Payload {
  token?: string | null;
  viewer?: { user?: { username?: string } } | null;
  question?: { id?: string } | null;
}

/** Never stored, so that no token outlives the page. */
export const memory = createStore<Memory>({ filledIn: {} });

export function rememberedAuthorization(): string | undefined {
  const { member } = memory.get();
  return member && `Bearer ${member.token}`;
}

/** Adds a value for each of the page's own variables that is declared but was not typed. */
export function fillVariables(operation: OperationDefinitionNode, typed: Record<string, unknown>) {
  const username = `visitor-${randomHex(4)}`;
  const offered = new Map([
    ["newUsername", username],
    ["newEmail", `${username}@example.com`],
    ["newPassword", randomHex(12)],
    ["lastQuestionId", memory.get().lastQuestionId],
  ]);
  const declared = operation.variableDefinitions?.map(({ variable }) => variable.name.value) ?? [];
  const filledIn: Memory["filledIn"] = {};
  for (const name of declared.filter((name) => offered.has(name) && !(name in typed))) {
    const value = offered.get(name);
    if (value === undefined) {
      throw new Error(`Run the Ask tab first, or give ${name} under Variables.`);
    }
    filledIn[name] = value;
  }
  memory.update({ filledIn });
  return { ...typed, ...filledIn };
}

export function rememberResult(
  operation: OperationDefinitionNode,
  data: Record<string, unknown>,
  sentAuthorization: string | null,
) {
  for (const field of operation.selectionSet.selections) {
    if (field.kind !== Kind.FIELD) continue;
    const name = field.name.value;
    const payload = data[field.alias?.value ?? name] as Payload | null | undefined;
    if ((name === "register" || name === "login") && payload?.token) {
      memory.update({ member: { token: payload.token, username: payload.viewer?.user?.username } });
    } else if (name === "logout" && payload && sentAuthorization === rememberedAuthorization()) {
      memory.update({ member: undefined });
    } else if (name === "askQuestion" && payload?.question?.id) {
      memory.update({ lastQuestionId: payload.question.id });
    }
  }
}

function randomHex(bytes: number) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
