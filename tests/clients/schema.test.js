import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import {
  buildClientSchema,
  buildSchema,
  findBreakingChanges,
  getIntrospectionQuery,
  isAbstractType,
  isIntrospectionType,
  isSpecifiedScalarType,
  lexicographicSortSchema,
  parse,
  printSchema,
  validate,
  validateSchema,
} from "graphql";

import { possibleTypes, typePolicies } from "./apollo.js";
import { request } from "./support/api.js";
import { needs, repository } from "./support/settings.js";
import { Site } from "./support/site.js";

const schema = buildSchema(readFileSync(join(repository, "schema.graphql"), "utf8"));
const ownTypes = Object.values(schema.getTypeMap()).filter(
  (type) => !isIntrospectionType(type) && !isSpecifiedScalarType(type),
);
const membersOf = (type) => type.getValues?.() ?? Object.values(type.getFields?.() ?? {});

describe("schema.graphql", () => {
  it("is a valid schema", () => {
    assert.deepEqual(validateSchema(schema), []);
  });

  it("keeps the core contract", needs("WENDA_TEST_CONTRACT"), () => {
    const contract = buildSchema(readFileSync(process.env.WENDA_TEST_CONTRACT, "utf8"));
    assert.deepEqual(findBreakingChanges(contract, schema), []);
  });

  it("is what a running server reports", async (t) => {
    const site = await Site.onSqlite({ WENDA_LIFTING: "on" });
    t.after(() => site.close());
    // Not `schemaDescription`: async-graphql answers it with a fixed sentence of its own.
    const query = getIntrospectionQuery({
      specifiedByUrl: true,
      directiveIsRepeatable: true,
      inputValueDeprecation: true,
      oneOf: true,
    });
    const served = buildClientSchema(await request(await site.startNode(), query));
    const print = (schema) => printSchema(lexicographicSortSchema(schema)).split("\n");
    assert.deepEqual(print(served), print(schema));
  });

  it("describes every type, field, argument, input field and enum value", () => {
    const undescribed = [];
    const check = (path, { description }) => description?.trim() || undescribed.push(path);
    for (const type of ownTypes) {
      check(type.name, type);
      for (const member of membersOf(type)) {
        const path = `${type.name}.${member.name}`;
        check(path, member);
        for (const argument of member.args ?? []) check(`${path}(${argument.name}:)`, argument);
      }
    }
    assert.deepEqual(undescribed, []);
  });
});

describe("the playground's examples", () => {
  const folder = join(repository, "playground/src/graphiql/examples");
  for (const name of readdirSync(folder)) {
    it(`${name} is valid`, () => {
      assert.deepEqual(validate(schema, parse(readFileSync(join(folder, name), "utf8"))), []);
    });
  }
});

describe("the Apollo set-up", () => {
  it("lists the types of every interface and union", () => {
    const names = (type) => schema.getPossibleTypes(type).map(({ name }) => name);
    const expected = ownTypes.filter(isAbstractType).map((type) => [type.name, names(type).sort()]);
    assert.deepEqual(possibleTypes, Object.fromEntries(expected));
  });

  it("keys every paged field by all of its arguments but the paging ones", () => {
    const expected = {};
    const actual = {};
    for (const type of ownTypes.filter((type) => !isAbstractType(type))) {
      for (const field of membersOf(type).filter(({ type }) => /Connection!?$/.test(type))) {
        const path = `${type.name}.${field.name}`;
        const names = field.args.map(({ name }) => name);
        const keys = names.filter((name) => name !== "first" && name !== "after");
        expected[path] = keys.length > 0 && keys;
        actual[path] = typePolicies[type.name]?.fields[field.name]?.keyArgs;
      }
    }
    assert.ok("Query.questions" in expected);
    assert.deepEqual(actual, expected);
  });
});
