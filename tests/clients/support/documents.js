// Makes seeded GraphQL requests from the schema, in odd spellings, and some with a fault or two.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import {
  buildSchema,
  doTypesOverlap,
  getNamedType,
  getNullableType,
  isCompositeType,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isRequiredArgument,
  SchemaMetaFieldDef,
  TypeMetaFieldDef,
  TypeNameMetaFieldDef,
} from "graphql";

import { repository } from "./settings.js";

export const schema = buildSchema(readFileSync(join(repository, "schema.graphql"), "utf8"));
const compositeTypes = Object.values(schema.getTypeMap()).filter(isCompositeType);

export const hasFields = ({ type }) => isCompositeType(getNamedType(type));

/** graphql-js has these from a later draft of introspection than wenda's. */
const NEWER_FIELDS = ["__Directive.isDeprecated", "__Directive.deprecationReason"];

const SCALARS = {
  Int: [0, 1, 3, -1],
  Float: [80, 62.5],
  Boolean: [true, false],
  ID: ["x", 7],
  String: ["ale", "", "啤酒 😀", 'a "b" \\c'],
  Date: ["2024-02-29"],
};
const ODD_STRINGS = ['"\\u{1F600}"', '"\\uD83D\\uDE00"', '"\\u00e9\\/\\t"', '"""a\n  "b" \\"""\n"""', '""'];
const WRONG_LITERALS = ["null", '"1"', "1", "1.5", "2147483648", "true", "NEWEST", '"NEWEST"', "[]", "[null]", "[[1]]", "{}", "{a: 1}", "01", '"\\uD83D"', '"\\q"', "$undefined"];
const WRONG_VALUES = [null, "1", "true", 1, 1.5, 2147483648, true, "NEWEST", [], [null], {}, { a: 1 }];
const GAPS = [" ", " ", " ", " ", ", ", "\n", "\t", " # note {\n", "\r\n", " \uFEFF"];

/**
 * `random` gives numbers from 0 to 1. `faults` is the chance of one at each place. `width` and
 * `depth` bound each selection set. `choose(fields)` may narrow the fields to select from, `values`
 * gives arguments by name, and once `isFull()` the open selection sets are closed.
 */
export function makeRequest(random, { faults = 0, width = 3, depth = 3, kinds = ["query", "query", "mutation", "subscription"], choose = (all) => all, values = {}, isFull = () => false } = {}) {
  const chance = (share) => random() < share;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const upTo = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make);
  const fault = (weight = 1) => chance(faults * weight);
  const spaced = (...parts) => parts.flat().filter(Boolean).join(pick(GAPS));
  const [declared, variables, fragments] = [[], {}, []];
  let aliases = 0;

  const someOf = (inputs) => inputs.filter((input) => (isRequiredArgument(input) ? !fault() : input.name in values || chance(0.3)));

  function json(type, name) {
    if (fault(2)) return pick(WRONG_VALUES);
    if (name in values) return pick(values[name]);
    const inner = getNullableType(type);
    if (isListType(inner)) return chance(0.2) ? json(inner.ofType) : upTo(2, () => json(inner.ofType));
    if (isEnumType(inner)) return pick(inner.getValues()).name;
    if (!isInputObjectType(inner)) return pick(SCALARS[inner.name]);
    const fields = someOf(Object.values(inner.getFields())).map((field) => [field.name, json(field.type, field.name)]);
    return Object.fromEntries(fault() ? [...fields, ["boddy", 1]] : fields);
  }

  function variable(type, name) {
    const id = `v${declared.length}`;
    const spelling = fault(4) ? pick([getNullableType(type), `[${type}]`, "String!", "Int", "Question", "Nothing"]) : chance(0.2) ? `${getNullableType(type)}!` : type;
    const hasDefault = chance(0.2);
    const fallback = hasDefault && `= ${fault(2) ? "null" : literal(type, name, true)}`;
    declared.push(spaced(`$${id}:`, String(spelling).replace(/[[\]!]/g, (mark) => (chance(0.2) ? ` ${mark} ` : mark)), fallback));
    if (fault()) declared.push(pick([declared.at(-1), "$unused: Int"]));
    if (!(hasDefault || !isNonNullType(type) ? chance(0.3) : fault())) variables[id] = json(type, name);
    return `$${id}`;
  }

  function literal(type, name, isConstant) {
    if (!isConstant && chance(0.25)) return variable(type, name);
    if (fault(2)) return pick(WRONG_LITERALS);
    if (name in values) return isEnumType(getNullableType(type)) ? pick(values[name]) : JSON.stringify(pick(values[name]));
    if (!isNonNullType(type) && chance(0.1)) return "null";
    const inner = getNullableType(type);
    const item = () => literal(inner.ofType, undefined, isConstant);
    if (isListType(inner)) return chance(0.2) ? literal(inner.ofType, undefined, true) : `[${spaced(upTo(2, item))}]`;
    if (isEnumType(inner)) return (fault(2) ? JSON.stringify : String)(pick(inner.getValues()).name);
    if (isInputObjectType(inner)) return `{${inputs(Object.values(inner.getFields()), isConstant)}}`;
    return inner.name === "String" && chance(0.3) ? pick(ODD_STRINGS) : JSON.stringify(pick(SCALARS[inner.name]));
  }

  function inputs(declaredInputs, isConstant) {
    const given = someOf(declaredInputs).map(({ name, type }) => `${name}: ${literal(type, name, isConstant)}`);
    return spaced(given, fault() && pick([...given, "boddy: 1"]));
  }

  function directives() {
    if (fault(0.5)) return pick(["@nothing", "@skip", "@skip(if: true) @skip(if: false)", "@deprecated", "@include(if: true, unless: true)"]);
    return chance(0.1) && `@${pick(["skip", "include"])}(if: ${literal(schema.getDirective("skip").args[0].type)})`;
  }

  function field(parent, levels, isPlain) {
    const meta = parent === schema.getQueryType() ? [SchemaMetaFieldDef, TypeMetaFieldDef] : [];
    const all = [...Object.values(parent.getFields()), ...meta, ...(isPlain && !fault() ? [] : [TypeNameMetaFieldDef])];
    const allowed = all.filter((it) => !NEWER_FIELDS.includes(`${parent}.${it.name}`) && (levels > 0 || !hasFields(it)));
    const { name, type, args } = pick(choose(allowed));
    const given = inputs(name === "directives" ? [] : args);
    // A few names are shared, so that fields meet under one, rightly or wrongly.
    const alias = fault(6) ? "same:" : (args.length > 0 || chance(0.3)) && !fault(6) && `a${aliases++}:`;
    const hasSelection = hasFields({ type }) !== fault(0.5);
    const selected = hasSelection && (hasFields({ type }) ? selectionSet(getNamedType(type), levels - 1) : "{ id }");
    return spaced(alias, fault(0.5) ? "nothing" : name, given && `(${given})`, !isPlain && directives(), selected);
  }

  function selection(parent, levels) {
    if (levels <= 0 || chance(0.75)) return field(parent, levels);
    const on = pick(fault(2) ? compositeTypes : compositeTypes.filter((type) => doTypesOverlap(schema, type, parent)));
    const condition = spaced("on", fault() ? pick(["Nothing", "String"]) : on.name);
    if (chance(0.5)) return spaced("...", (on !== parent || chance(0.5)) && condition, directives(), selectionSet(on, levels - 1));
    const name = `F${fragments.push("") - 1}`;
    fragments[name.slice(1)] = spaced("fragment", name, condition, fault() ? `{ ...${name} }` : selectionSet(on, levels - 1));
    if (fault()) return pick(["...Missing", "__typename"]);
    return spaced(upTo(2, () => spaced(`...${name}`, directives())));
  }

  const selectionSet = (parent, levels) => spaced("{", fault(0.3) ? [] : upTo(width, (_, index) => (index === 0 || !isFull()) && selection(parent, isFull() ? 0 : levels)), "}");

  const kind = pick(kinds);
  const root = schema.getRootType(kind);
  const lone = () => field(root, depth, true);
  const body = kind === "subscription" ? spaced("{", lone(), fault(4) && lone(), "}") : selectionSet(root, depth);
  const head = spaced(kind, chance(0.5) && "Named", declared.length > 0 && `(${spaced(declared)})`);
  const extra = fault() && pick(["{ __typename }", "type Extra { a: Int }", fragments[0], "}"]);
  return { query: spaced(head, body, fragments, extra), variables };
}
