import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { serverAudits } from "graphql-http";

import { Site } from "./support/site.js";

describe("the GraphQL over HTTP audits", () => {
  let site, url;
  before(async () => {
    site = await Site.onSqlite();
    url = await site.startNode();
  });
  after(() => site?.close());

  for (const audit of serverAudits({ url: () => url })) {
    it(`${audit.id} ${audit.name}`, async () => {
      const { status, reason } = await audit.fn();
      assert.equal(status, "ok", reason);
    });
  }
});
