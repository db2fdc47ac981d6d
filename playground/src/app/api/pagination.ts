import type { FieldPolicy, Reference } from "@apollo/client";
import { relayStylePagination } from "@apollo/client/utilities";

interface Edge {
  cursor?: string;
  node: Reference;
}

interface List {
  edges: Edge[];
}

/**
 * Apollo's way to join pages, which drops whatever stood after the last page. This keeps the items
 * that the app put there with no cursor, like an answer just posted, until their own page comes.
 */
export function pagination(keyArgs: string[] | false = false): FieldPolicy<List> {
  const relay = relayStylePagination(keyArgs) as FieldPolicy<List>;
  const { merge } = relay;
  if (typeof merge !== "function") throw new Error("relayStylePagination has no merge function.");
  return {
    ...relay,
    merge(existing, incoming, options) {
      const merged = merge(existing, incoming, options);
      if (!existing || !options.args?.after) return merged;
      const idOf = ({ node }: Edge) => options.readField("id", node);
      const listed = new Set(merged.edges.map(idOf));
      const added = existing.edges.filter((edge) => !edge.cursor && !listed.has(idOf(edge)));
      return { ...merged, edges: [...merged.edges, ...added] };
    },
  };
}
