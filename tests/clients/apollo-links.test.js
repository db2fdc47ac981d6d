import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, before, describe, it } from "node:test";

import { gql, HttpLink } from "@apollo/client";
import { BatchHttpLink } from "@apollo/client/link/batch-http";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";

import { ask, register } from "./support/api.js";
import { connectForTest } from "./support/apollo-session.js";
import { Site } from "./support/site.js";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** A `fetch` that notes the method and GraphQL parameters of each request. */
function recordingFetch(sent) {
  return (url, init) => {
    const { method, body } = init;
    const params = body ? JSON.parse(body) : Object.fromEntries(new URL(url).searchParams);
    sent.push({ method, params });
    return fetch(url, init);
  };
}

describe("Apollo's HTTP links", () => {
  let site, url, member;
  before(async () => {
    site = await Site.onSqlite();
    url = await site.startNode();
    member = await register(url);
  });
  after(() => site?.close());

  for (const method of ["POST", "GET"]) {
    it(`sends a persisted query's text once, then its hash by ${method}`, async (t) => {
      const sent = [];
      const persisted = new PersistedQueryLink({
        sha256,
        useGETForHashedQueries: method === "GET",
      });
      const httpLink = persisted.concat(new HttpLink({ uri: url, fetch: recordingFetch(sent) }));
      const { client } = connectForTest(t, { url, token: member.token, httpLink });
      const query = gql(`query ViewerBy${method} { viewer { id user { id username } } }`);

      for (let round = 0; round < 2; round++) {
        const { data } = await client.query({ query, fetchPolicy: "network-only" });
        assert.equal(data.viewer.user.username, member.username);
      }

      assert.deepEqual(
        sent.map(({ method, params }) => `${method} ${params.query ? "text" : "hash"}`),
        [`${method} hash`, "POST text", `${method} hash`],
      );
    });
  }

  it("batches operations into one request, where each fails alone", async (t) => {
    const id = await ask(url, member);
    const sent = [];
    const httpLink = new BatchHttpLink({ uri: url, fetch: recordingFetch(sent) });
    const { client } = connectForTest(t, { url, token: member.token, httpLink });
    const run = (text, variables) =>
      client.query({ query: gql(text), variables, errorPolicy: "all" });

    const [viewer, broken, question] = await Promise.all([
      run("query Viewer { viewer { id user { id username } } }"),
      run("query Broken { noSuchField }"),
      run("query Question($id: ID!) { question(id: $id) { id } }", { id }),
    ]);

    assert.deepEqual(
      sent.map(({ params }) => params.length),
      [3],
    );
    assert.equal(viewer.data.viewer.user.username, member.username);
    assert.match(broken.error.message, /noSuchField/);
    assert.equal(question.data.question.id, id);
  });
});
