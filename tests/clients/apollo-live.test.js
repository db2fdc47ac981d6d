import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { gql } from "@apollo/client";
import { firstValueFrom } from "rxjs";

import { ask, register, upvote } from "./support/api.js";
import { connectForTest } from "./support/apollo-session.js";
import { EVENT_DEADLINE, needs } from "./support/settings.js";
import { CLUSTER_VARIABLES, Site } from "./support/site.js";

const QUESTION = gql`
  query Question($id: ID!) { question(id: $id) { id title score upvoteCount } }
`;
const VOTE = gql`
  mutation Vote($id: ID!) {
    vote(input: { subjectId: $id, direction: UP }) { userErrors { message } }
  }
`;
const VOTES = gql`
  subscription Votes($id: ID!) { votesChanged(questionId: $id) { ...Counts } }
  fragment Counts on Votable { id score upvoteCount }
`;
const NOTIFICATIONS = gql`
  subscription Notifications {
    notificationAdded { notification { id kind actor { id username } post { id } } }
  }
`;
const LOGOUT = gql`
  mutation Logout { logout { userErrors { message } } }
`;

describe("Apollo Client across two nodes", needs(...CLUSTER_VARIABLES), () => {
  let site, nodeA, nodeB;
  before(async () => {
    site = await Site.onPostgresAndRedis();
    nodeA = await site.startNode();
    nodeB = await site.startNode();
  });
  after(() => site?.close());

  it("has its cache updated through B by a vote sent to A", EVENT_DEADLINE, async (t) => {
    const variables = { id: await ask(nodeA, await register(nodeA)) };
    const voter = connectForTest(t, { url: nodeA, token: (await register(nodeA)).token });
    const { client, subscriptionsAreLive } = connectForTest(t, { url: nodeB });
    const { data } = await client.query({ query: QUESTION, variables });
    assert.equal(data.question.score, 0);
    const event = firstValueFrom(client.subscribe({ query: VOTES, variables }));
    await subscriptionsAreLive();

    const voted = await voter.client.mutate({ mutation: VOTE, variables });

    assert.deepEqual(voted.data.vote.userErrors, []);
    assert.ifError((await event).error);
    assert.deepEqual(client.readQuery({ query: QUESTION, variables }), {
      question: { ...data.question, score: 1, upvoteCount: 1 },
    });
  });

  it("notifies an author on B of a vote sent to A", EVENT_DEADLINE, async (t) => {
    const [author, voter] = [await register(nodeA), await register(nodeA)];
    const id = await ask(nodeA, author);
    const { client, subscriptionsAreLive } = connectForTest(t, { url: nodeB, token: author.token });
    const event = firstValueFrom(client.subscribe({ query: NOTIFICATIONS }));
    await subscriptionsAreLive();

    await upvote(nodeA, voter, id);

    const { data, error } = await event;
    assert.ifError(error);
    const { kind, actor, post } = data.notificationAdded.notification;
    assert.deepEqual([kind, actor.username, post.id], ["UPVOTE", voter.username, id]);
  });

  it("loses its socket to B on logging out through A", EVENT_DEADLINE, async (t) => {
    const { token } = await register(nodeA);
    const { client, socket, subscriptionsAreLive } = connectForTest(t, { url: nodeB, token });
    const closed = new Promise((resolve) => socket.on("closed", resolve));
    const event = firstValueFrom(client.subscribe({ query: NOTIFICATIONS }));
    await subscriptionsAreLive();

    await connectForTest(t, { url: nodeA, token }).client.mutate({ mutation: LOGOUT });

    assert.equal((await closed).code, 4403);
    assert.match((await event).error.message, /4403/);
  });
});
