// An Apollo Client 4 link that makes a subscription resume from its last event after a reconnect.

import { ApolloLink } from "@apollo/client";
import { getMainDefinition } from "@apollo/client/utilities";
import { Kind, OperationTypeNode, type DocumentNode } from "graphql";
import { tap } from "rxjs";

/**
 * Acts on each subscription that passes a variable as `after` to its root field, which must then
 * select `cursor`. No link that copies the variables may stand between this one and the transport.
 */
export const resumeLink = new ApolloLink((operation, forward) => {
  const isSubscription = operation.operationType === OperationTypeNode.SUBSCRIPTION;
  const resumable = isSubscription && findResumableField(operation.query);
  if (!resumable) return forward(operation);

  // graphql-ws and RetryLink keep this object and serialise it afresh each time they subscribe,
  // so it is changed in place. It is a copy, since Apollo and the caller use the original.
  const variables = { ...operation.variables };
  operation.variables = variables;

  return forward(operation).pipe(
    tap(({ data }) => {
      const event = data?.[resumable.responseKey] as { cursor?: unknown } | null | undefined;
      if (!event) return;
      if (typeof event.cursor !== "string") {
        throw new Error(`Select \`cursor\` in ${resumable.responseKey}, so that it can resume.`);
      }
      variables[resumable.cursorVariable] = event.cursor;
    }),
  );
});

function findResumableField(document: DocumentNode) {
  const [field] = getMainDefinition(document).selectionSet.selections;
  if (field?.kind !== Kind.FIELD) return undefined;
  const after = field.arguments?.find(({ name }) => name.value === "after")?.value;
  if (after?.kind !== Kind.VARIABLE) return undefined;
  return { responseKey: (field.alias ?? field.name).value, cursorVariable: after.name.value };
}
