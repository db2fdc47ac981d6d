// Plain HTTP calls, for arranging what a client under test then sees.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";

export async function request(url, query, { variables, token } = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = await response.json();
  assert.equal(errors, undefined);
  return data;
}

async function mutate(url, token, { field, inputType, input, selection }) {
  const query = `mutation ($input: ${inputType}!) {
    payload: ${field}(input: $input) { ${selection} userErrors { message } }
  }`;
  const { payload } = await request(url, query, { variables: { input }, token });
  assert.deepEqual(payload.userErrors, []);
  return payload;
}

export async function register(url) {
  const username = `member-${randomBytes(4).toString("hex")}`;
  const password = randomBytes(12).toString("hex");
  const { token } = await mutate(url, null, {
    field: "register",
    inputType: "RegisterInput",
    input: { username, email: `${username}@example.com`, password },
    selection: "token",
  });
  return { username, token };
}

/** Resolves to the question's id. */
export async function ask(url, { token }) {
  const { question } = await mutate(url, token, {
    field: "askQuestion",
    inputType: "AskQuestionInput",
    input: { title: "Which glass suits a stout?", body: "A tulip, or a pint?" },
    selection: "question { id }",
  });
  return question.id;
}

export async function upvote(url, { token }, subjectId) {
  await mutate(url, token, {
    field: "vote",
    inputType: "VoteInput",
    input: { subjectId, direction: "UP" },
    selection: "",
  });
}
