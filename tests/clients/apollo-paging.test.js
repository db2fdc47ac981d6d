import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { gql } from "@apollo/client";
import { filter, firstValueFrom } from "rxjs";

import { connectForTest } from "./support/apollo-session.js";
import { needs } from "./support/settings.js";
import { CLUSTER_VARIABLES, Site } from "./support/site.js";

// The inner pages are small, so that many threads need a second one.
const PAGE_INFO = "pageInfo { hasNextPage endCursor }";
const COMMENTS = `edges { cursor node { id } } ${PAGE_INFO}`;
const ANSWERS = `
  edges { cursor node { id isAccepted commentCount comments(first: 5) { ${COMMENTS} } } }
  ${PAGE_INFO}`;

const THREADS = gql`
  query Threads($after: String) {
    questions(first: 50, after: $after) {
      edges {
        cursor
        node {
          id score answerCount commentCount
          answers(first: 5) { ${ANSWERS} }
          comments(first: 5) { ${COMMENTS} }
        }
      }
      ${PAGE_INFO}
    }
  }`;
const MORE_ANSWERS = gql`
  query MoreAnswers($id: ID!, $after: String) {
    question(id: $id) { id answers(first: 5, after: $after) { ${ANSWERS} } }
  }`;
const MORE_COMMENTS = gql`
  query MoreComments($id: ID!, $after: String) {
    node(id: $id) {
      id
      ... on Question { comments(first: 5, after: $after) { ${COMMENTS} } }
      ... on Answer { comments(first: 5, after: $after) { ${COMMENTS} } }
    }
  }`;
const SCORES = gql`
  query Scores($order: QuestionOrder!, $tag: String, $after: String) {
    questions(order: $order, tag: $tag, first: 100, after: $after) {
      edges { cursor node { id score tags { id name } } }
      ${PAGE_INFO}
    }
  }`;

const nodesOf = (connection) => connection.edges.map(({ node }) => node);
const sum = (items, field) => items.reduce((total, item) => total + item[field], 0);
const distinct = (items) => new Set(items.map(({ id }) => id)).size;

/** Calls `fetchMore` to the end of a list, and returns the list as the cache has merged it. */
async function pageToEnd(client, query, variables, connectionOf) {
  const watched = client.watchQuery({ query, variables });
  const subscription = watched.subscribe(() => {});
  let page = await firstValueFrom(watched.pipe(filter(({ loading }) => !loading)));
  assert.ifError(page.error);
  while (connectionOf(page.data).pageInfo.hasNextPage) {
    const after = connectionOf(page.data).pageInfo.endCursor;
    page = await watched.fetchMore({ variables: { after } });
  }
  subscription.unsubscribe();
  return nodesOf(connectionOf(client.readQuery({ query, variables })));
}

describe(
  "Apollo Client on the beer dump",
  needs(...CLUSTER_VARIABLES, "WENDA_TEST_BEER_DUMP"),
  () => {
    let site, nodeA, nodeB;
    before(async () => {
      site = await Site.onPostgresAndRedis();
      await site.run("import", "stackexchange", process.env.WENDA_TEST_BEER_DUMP);
      nodeA = await site.startNode();
      nodeB = await site.startNode();
    });
    after(() => site?.close());

    it("pages through every question, answer and comment", async (t) => {
      const { client } = connectForTest(t, { url: nodeA });
      const whole = (connection, query, id, connectionOf) =>
        connection.pageInfo.hasNextPage
          ? pageToEnd(client, query, { id }, connectionOf)
          : nodesOf(connection);

      const questions = await pageToEnd(client, THREADS, {}, (data) => data.questions);
      const answers = [];
      for (const { id, answers: first } of questions) {
        answers.push(...(await whole(first, MORE_ANSWERS, id, (data) => data.question.answers)));
      }
      const posts = [...questions, ...answers];
      const comments = [];
      for (const { id, comments: first } of posts) {
        comments.push(...(await whole(first, MORE_COMMENTS, id, (data) => data.node.comments)));
      }

      assert.deepEqual([questions.length, answers.length, comments.length], [1029, 2277, 3509]);
      assert.deepEqual([questions, answers, comments].map(distinct), [1029, 2277, 3509]);
      assert.equal(sum(questions, "answerCount"), answers.length);
      assert.equal(sum(posts, "commentCount"), comments.length);
      assert.equal(answers.filter(({ isAccepted }) => isAccepted).length, 619);
      assert.equal(Math.max(...questions.map(({ score }) => score)), 67);
    });

    it("keeps each order and tag as a list of its own", async (t) => {
      const { client } = connectForTest(t, { url: nodeB });
      const list = (variables) => pageToEnd(client, SCORES, variables, (data) => data.questions);

      const top = await list({ order: "TOP" });
      const scores = top.map(({ score }) => score);
      assert.equal(distinct(top), 1029);
      assert.equal(scores[0], 67);
      assert.deepEqual(
        scores,
        scores.toSorted((a, b) => b - a),
      );

      assert.notDeepEqual(await list({ order: "NEWEST" }), top);
      const tag = top[0].tags[0].name;
      assert.deepEqual(
        await list({ order: "TOP", tag }),
        top.filter(({ tags }) => tags.some(({ name }) => name === tag)),
      );
    });
  },
);
