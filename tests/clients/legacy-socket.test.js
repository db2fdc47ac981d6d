import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { SubscriptionClient } from "subscriptions-transport-ws";
import { WebSocket } from "ws";

import { ask, register, upvote } from "./support/api.js";
import { EVENT_DEADLINE } from "./support/settings.js";
import { Site } from "./support/site.js";

const firstResult = (client, operation) =>
  new Promise((next, error) => client.request(operation).subscribe({ next, error }));

describe("subscriptions-transport-ws", () => {
  let site, url;
  before(async () => {
    site = await Site.onSqlite();
    url = await site.startNode();
  });
  after(() => site?.close());

  function connect(t, connectionParams) {
    const client = new SubscriptionClient(
      url.replace("http", "ws"),
      { connectionParams },
      WebSocket,
    );
    t.after(() => client.close());
    return client;
  }

  it("receives a live event as the member that it signed in as", EVENT_DEADLINE, async (t) => {
    const id = await ask(url, await register(url));
    const voter = await register(url);
    const client = connect(t, { authorization: `Bearer ${voter.token}` });
    const event = firstResult(client, {
      query: "subscription ($id: ID!) { votesChanged(questionId: $id) { id score viewerVote } }",
      variables: { id },
    });
    // Messages are handled in order, so this reply proves that the subscription is live.
    await firstResult(client, { query: "{ __typename }" });

    await upvote(url, voter, id);

    assert.equal(client.client.protocol, "graphql-ws");
    assert.deepEqual(await event, { data: { votesChanged: { id, score: 1, viewerVote: "UP" } } });
  });

  it("gets an error for a bad document, and can go on", EVENT_DEADLINE, async (t) => {
    const client = connect(t);

    await assert.rejects(firstResult(client, { query: "subscription { noSuchField }" }), {
      message: /noSuchField/,
    });

    assert.deepEqual(await firstResult(client, { query: "{ __typename }" }), {
      data: { __typename: "Query" },
    });
  });
});
