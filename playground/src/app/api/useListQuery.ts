import {
  ApolloLink,
  type OperationVariables,
  type TypedDocumentNode,
  type WatchQueryFetchPolicy,
} from "@apollo/client";
import { useQuery } from "@apollo/client/react";
import { getOperationAST, OperationTypeNode } from "graphql";
import { useEffect, useState } from "react";
import { NavigationType, useNavigationType } from "react-router";

/** These put nothing into a list and take nothing out. Any other mutation may. */
const HARMLESS = new Set([
  "RecordView",
  "Vote",
  "PostComment",
  "MarkNotificationsRead",
  "MarkMessagesRead",
  "SignalTyping",
]);

/** The lists that were loaded since the reader last changed something. */
const upToDate = new Set<string>();

export const outdateListsLink = new ApolloLink((operation, forward) => {
  const { operationType, operationName = "" } = operation;
  const isChange = operationType === OperationTypeNode.MUTATION && !HARMLESS.has(operationName);
  if (isChange) upToDate.clear();
  return forward(operation);
});

/**
 * `useQuery` for a long list. It stays as the reader left it when the connection returns, and when
 * they come back to it, unless they have done something like unfollowing a member meanwhile.
 */
export function useListQuery<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
) {
  const list = JSON.stringify([getOperationAST(query)?.name?.value, variables]);
  const fetchPolicy = useFetchPolicy(list, () => upToDate.has(list));
  useEffect(() => void upToDate.add(list), [list]);
  return useQuery(query, { variables, fetchPolicy, refetchOn: false });
}

/**
 * After Back, a list comes from the cache if `isCacheUsable`. This is decided anew for each
 * `list`, since a page's tabs show several.
 */
export function useFetchPolicy(list: string, isCacheUsable: () => boolean) {
  const cameBack = useNavigationType() === NavigationType.Pop;
  function choose(): { list: string; policy: WatchQueryFetchPolicy } {
    if (!cameBack) return { list, policy: "cache-and-network" };
    return { list, policy: isCacheUsable() ? "cache-first" : "network-only" };
  }
  const [earlier, remember] = useState(choose);
  const chosen = earlier.list === list ? earlier : choose();
  if (chosen !== earlier) remember(chosen);
  return chosen.policy;
}
