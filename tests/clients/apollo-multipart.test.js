import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { ApolloClient, CombinedProtocolErrors, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { firstValueFrom } from "rxjs";

import { ask, register, request, upvote } from "./support/api.js";
import { EVENT_DEADLINE } from "./support/settings.js";
import { Site } from "./support/site.js";

const NOTIFICATIONS = gql`
  subscription Notifications { notificationAdded { notification { kind post { id } } } }
`;

describe("Apollo Client's HttpLink with multipart subscriptions", () => {
  let site, url;
  before(async () => {
    site = await Site.onSqlite();
    url = await site.startNode();
  });
  after(() => site?.close());

  /** Resolves once the response's headers have come, which is when the subscription is live. */
  function subscribe({ token }) {
    return new Promise((resolve) => {
      const link = new HttpLink({
        uri: url,
        headers: token ? { authorization: `Bearer ${token}` } : {},
        fetch: (...args) => fetch(...args).finally(() => resolve({ firstResult })),
      });
      const client = new ApolloClient({ link, cache: new InMemoryCache() });
      const firstResult = firstValueFrom(client.subscribe({ query: NOTIFICATIONS }));
    });
  }

  it("receives an event", EVENT_DEADLINE, async () => {
    const author = await register(url);
    const id = await ask(url, author);
    const { firstResult } = await subscribe(author);

    await upvote(url, await register(url), id);

    const { data, error } = await firstResult;
    assert.ifError(error);
    const { kind, post } = data.notificationAdded.notification;
    assert.deepEqual([kind, post.id], ["UPVOTE", id]);
  });

  it("reads a refusal as a GraphQL error", EVENT_DEADLINE, async () => {
    const { firstResult } = await subscribe({});

    assert.equal((await firstResult).error.errors[0].extensions.code, "UNAUTHENTICATED");
  });

  it("reads a logout as a protocol error", EVENT_DEADLINE, async () => {
    const { token } = await register(url);
    const { firstResult } = await subscribe({ token });

    await request(url, "mutation { logout { userErrors { message } } }", { token });

    const { error } = await firstResult;
    assert.ok(CombinedProtocolErrors.is(error));
    assert.equal(error.errors[0].extensions.code, "UNAUTHENTICATED");
  });
});
