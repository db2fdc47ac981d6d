// All the cases, and the check that they leave nothing out.

import { execFileSync } from "node:child_process";

import { getNamedType, isObjectType, parse, TypeInfo, validate, visit, visitWithTypeInfo } from "graphql";

import { binary } from "../../../tests/clients/support/settings.js";
import { accountWrites } from "./account-writes.js";
import { commands } from "./commands.js";
import { communityWrites } from "./community-writes.js";
import { schema } from "./documents.js";
import { liftingReads, liftingSubscriptions, liftingWrites } from "./lifting.js";
import { reads } from "./reads.js";
import { staffWrites } from "./staff-writes.js";
import { subscriptions } from "./subscriptions.js";

export const cases = {
  reads: [...reads, ...liftingReads],
  subscriptions: [...subscriptions, ...liftingSubscriptions],
  commands,
  writes: [...communityWrites, ...liftingWrites, ...accountWrites, ...staffWrites],
};

const isConnection = (field) => getNamedType(field.type).name.endsWith("Connection");

/** A connection counts only where a case pages through it. */
function fieldsOf({ name, document }) {
  const [tree, types, found] = [parse(document), new TypeInfo(schema), []];
  const [mistake] = validate(schema, tree);
  if (mistake) throw new Error(`${name}: ${mistake.message}`);
  const Field = (node) => {
    const isPaged = node.arguments.some((argument) => argument.name.value === "after");
    if (isPaged || !isConnection(types.getFieldDef())) found.push(`${types.getParentType()}.${node.name.value}`);
  };
  visit(tree, visitWithTypeInfo(types, { Field }));
  return found;
}

function fieldsToCover() {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  return Object.values(schema.getTypeMap()).filter(isObjectType).flatMap((type) =>
    Object.values(type.getFields())
      .filter((field) => roots.includes(type) || isConnection(field))
      .map((field) => `${type}.${field.name}`));
}

function commandsUnder(words) {
  const listed = execFileSync(binary, [...words, "--help"], { encoding: "utf8" }).match(/^Commands:\n((?:.+\n)+)/m)?.[1];
  if (!listed) return [["wenda", ...words].join(" ")];
  const names = [...listed.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => name).filter((name) => name !== "help");
  return names.flatMap((name) => commandsUnder([...words, name]));
}

export function assertNothingIsLeftOut() {
  const covered = new Set(Object.values(cases).flat().flatMap((each) => (each.document ? fieldsOf(each) : each.name)));
  const missing = [...fieldsToCover(), ...commandsUnder([])].filter((name) => !covered.has(name));
  if (missing.length > 0) throw new Error(`These need a case in benches/wide/cases: ${missing.join(", ")}`);
}
