// Posts for the web app's tests: made through the API, and found on a page.

import assert from "node:assert/strict";

import { mutate } from "./api.js";

export const MARKUP = `<img src=x onerror=alert(1)><script>alert(2)</script>`;

/** Each takes a member first. Those that post resolve to the new id. */
export function actsAt(urlOf) {
  const act = ({ token }, field, input, selection) =>
    mutate(urlOf(), token, { field, input, selection });
  const post = async (member, field, kind, input) =>
    (await act(member, field, input, `${kind} { id }`))[kind].id;
  return {
    act,
    ask: (member, title, more) =>
      post(member, "askQuestion", "question", { title, body: "Please tell me.", ...more }),
    answer: (member, questionId, body) =>
      post(member, "postAnswer", "answer", { questionId, body }),
    comment: (member, parentId, body) => post(member, "postComment", "comment", { parentId, body }),
    upvote: (member, subjectId) => act(member, "vote", { subjectId, direction: "UP" }),
  };
}

/** Restarts the server. `meanwhile` acts through another node, which no page can have heard. */
export function restartBehindTheirBacks(app, meanwhile) {
  return app.restart(async () => {
    const url = await app.site.startNode();
    try {
      await meanwhile(actsAt(() => url));
    } finally {
      await app.site.stopNodes();
    }
  });
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const heading = (scope, name) => scope.getByRole("heading", { name, exact: true });

export const question = (page) => page.getByRole("article", { name: "Question" });
export const answer = (page, hasText) =>
  page.getByRole("article", { name: "Answer" }).filter({ hasText });
export const comment = (page, hasText) => page.locator(".comment").filter({ hasText });
export const answerTexts = (page) => answer(page).locator("> .prose").allInnerTexts();

/** A post's own, and not that of a comment under it. */
export const upvoteButton = (post) => button(post, "Upvote").first();
export const scoreIs = (post, score) =>
  post.locator(".score").first().getByText(String(score), { exact: true }).waitFor();

export const reputationIs = (post, points) =>
  post.locator(".reputation").getByText(String(points), { exact: true }).waitFor();

export async function fromMenu(post, name) {
  await post
    .getByRole("button", { name: /^More for this/ })
    .first()
    .click();
  await post.locator(".menu:popover-open").getByText(name, { exact: true }).click();
}

export async function assertNoInjection(page) {
  assert.equal(await page.locator("body script, [onerror], a[href^='javascript:']").count(), 0);
}

/** Holds back the next request for an operation. Resolves to `{ route }`, a promise of it. */
export async function intercept(page, operationName) {
  let isCaught = false;
  let resolve;
  const route = new Promise((it) => (resolve = it));
  await page.route("**/graphql", (candidate) => {
    if (isCaught || candidate.request().postDataJSON().operationName !== operationName) {
      return candidate.fallback();
    }
    isCaught = true;
    resolve(candidate);
  });
  return { route };
}
