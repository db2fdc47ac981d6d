// wenda and graphql-js must agree on which requests may run.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";

import { getVariableValues, isNonNullType, parse, TypeInfo, validate, visit, visitWithTypeInfo } from "graphql";

import { send } from "./support/api.js";
import { makeRequest, schema } from "./support/documents.js";
import { seededRandom } from "./support/random.js";
import { Site } from "./support/site.js";

const REQUESTS = Number(process.env.WENDA_TEST_REQUESTS ?? 3000);

/** Why graphql-js refuses the request, if it does. */
function refusalOf({ query, variables }) {
  let document;
  try {
    // graphql-js is ahead of the published specification in taking `{ }`.
    document = parse(query, { allowEmptySelectionSets: false });
  } catch (error) {
    return error.message;
  }
  const [error] = validate(schema, document);
  if (error) return error.message;
  const operations = document.definitions.filter(({ kind }) => kind === "OperationDefinition");
  if (operations.length > 1) return "Must provide operation name.";
  return getVariableValues(schema, operations[0].variableDefinitions ?? [], variables).errors?.[0].message;
}

/** graphql-js fails such a field as it runs, where wenda refuses the request unless the field is skipped. */
function putsNullWhereNoneMayBe({ query, variables }) {
  const types = new TypeInfo(schema);
  let isFound = false;
  const Variable = ({ name }) => void (isFound ||= variables[name.value] === null && isNonNullType(types.getInputType()));
  visit(parse(query), visitWithTypeInfo(types, { Variable }));
  return isFound;
}

let site, url;
before(async () => {
  site = await Site.onSqlite();
  url = await site.startNode();
});
after(() => site.close());

it("refuses exactly the requests that graphql-js refuses", async () => {
  const random = seededRandom(Number(process.env.WENDA_TEST_SEED ?? 1));
  const [differences, reasons, counts] = [[], new Set(), { run: 0, refused: 0 }];
  for (let count = 0; count < REQUESTS; count++) {
    const request = makeRequest(random, { faults: 0.008, values: { first: [0, 1] } });
    const theirs = refusalOf(request);
    if (!theirs && putsNullWhereNoneMayBe(request)) continue;
    const { data, errors } = await send(url, request.query, request);
    const ours = data === undefined && !errors[0].message.startsWith("Subscribe over") ? errors[0] : undefined;
    assert.ok(errors?.every(({ extensions }) => extensions.code !== "INTERNAL") ?? true, request.query);
    // graphql-js has no limit on cost.
    if (!theirs && ours?.message.startsWith("The operation costs")) continue;
    if (Boolean(ours) !== Boolean(theirs)) differences.push({ ...request, ours: ours?.message, theirs });
    counts[theirs ? "refused" : "run"] += 1;
    reasons.add(theirs?.replace(/"[^"]*"/g, "").slice(0, 30));
  }
  assert.deepEqual(differences.sort((a, b) => a.query.length - b.query.length).slice(0, 10), []);
  assert.ok(counts.run > REQUESTS / 4 && counts.refused > REQUESTS / 4, JSON.stringify(counts));
  assert.ok(reasons.size >= 25, `only ${reasons.size} kinds of fault were made`);
});
