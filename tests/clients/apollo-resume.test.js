import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { RetryLink } from "@apollo/client/link/retry";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { firstValueFrom, ReplaySubject, take, toArray } from "rxjs";

import { ask, register, request, upvote } from "./support/api.js";
import { EVENT_DEADLINE } from "./support/settings.js";
import { Site } from "./support/site.js";
import { importTypeScript } from "./support/typescript.js";

const { resumeLink } = await importTypeScript("playground/src/apollo/resumeLink.ts");

// The alias and the variable's name show that the link assumes neither.
const NOTIFICATIONS = gql`
  subscription Notifications($since: String) {
    event: notificationAdded(after: $since) { cursor notification { post { id } } }
  }
`;
const WITHOUT_CURSOR = gql`
  subscription WithoutCursor($since: String) { notificationAdded(after: $since) { mustRefetch } }
`;

/** Each reconnects only once `networkIsBack()` has resolved. */
const transports = {
  "graphql-ws": ({ url, credentials, networkIsBack }) => {
    const socket = createClient({
      url: url.replace(/^http/, "ws"),
      connectionParams: credentials,
      retryWait: networkIsBack,
    });
    return new GraphQLWsLink(socket);
  },
  multipart: ({ url, credentials, networkIsBack }) =>
    new RetryLink({ delay: () => 0, attempts: () => networkIsBack().then(() => true) }).concat(
      new HttpLink({ uri: url, headers: credentials }),
    ),
};

async function arrange(t, transport) {
  const site = await Site.onSqlite();
  const results = new ReplaySubject();
  let subscription;
  t.after(() => {
    subscription?.unsubscribe();
    return site.close();
  });
  const url = await site.startNode();
  const [author, voter] = [await register(url), await register(url)];
  const viewer = async (field) =>
    (await request(url, `{ viewer { ${field} } }`, author)).viewer[field];

  let network = Promise.resolve();
  const credentials = { authorization: `Bearer ${author.token}` };
  const client = new ApolloClient({
    link: ApolloLink.from([
      resumeLink,
      transport({ url, credentials, networkIsBack: () => network }),
    ]),
    cache: new InMemoryCache(),
  });
  const upvoted = [];
  return {
    upvoted,
    async subscribe(query) {
      const variables = Object.freeze({ since: await viewer("eventCursor") });
      subscription = client.subscribe({ query, variables }).subscribe(results);
    },
    firstResults: (count) => firstValueFrom(results.pipe(take(count), toArray())),
    async notify() {
      upvoted.push(await ask(url, author));
      await upvote(url, voter, upvoted.at(-1));
      // A job makes the notification, after the vote's reply.
      while ((await viewer("unreadNotificationCount")) < upvoted.length) t.signal.throwIfAborted();
    },
    async restartServer(whileCutOff) {
      let restoreNetwork;
      network = new Promise((resolve) => (restoreNetwork = resolve));
      await site.stopNodes();
      await site.startNode(new URL(url).host);
      await whileCutOff();
      restoreNetwork();
    },
  };
}

for (const [name, transport] of Object.entries(transports)) {
  describe(`resumeLink over ${name}`, () => {
    it("loses and repeats nothing across server restarts", EVENT_DEADLINE, async (t) => {
      const { upvoted, subscribe, firstResults, notify, restartServer } = await arrange(t, transport);
      const assertEachArrivedOnce = async () => {
        const results = await firstResults(upvoted.length);
        const posts = results.map(({ data, error }) => error ?? data.event.notification.post.id);
        assert.deepEqual(posts, upvoted);
      };
      await subscribe(NOTIFICATIONS);
      await notify();
      await assertEachArrivedOnce();

      for (let restarts = 0; restarts < 2; restarts++) {
        await restartServer(() => notify().then(notify));
        await assertEachArrivedOnce();
        await notify();
        await assertEachArrivedOnce();
      }
    });

    it("fails a subscription that does not select its cursor", EVENT_DEADLINE, async (t) => {
      const { subscribe, firstResults, notify } = await arrange(t, transport);
      await subscribe(WITHOUT_CURSOR);

      await notify();

      const [{ error }] = await firstResults(1);
      assert.match(error.message, /Select `cursor` in notificationAdded/);
    });
  });
}
