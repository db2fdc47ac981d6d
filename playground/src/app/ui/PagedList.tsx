import type { ComponentProps, ReactNode } from "react";

import type { PageInfoFragment } from "../api/fragments.generated.ts";
import { LoadMore } from "./LoadMore.tsx";
import { QueryState } from "./QueryState.tsx";

interface Props<Data, Edge> {
  query: ComponentProps<typeof QueryState<Data>>["query"] &
    Pick<ComponentProps<typeof LoadMore>, "fetchMore">;
  /** Finds the connection in the query's data. */
  pick: (data: Data) => { edges: Edge[]; pageInfo: PageInfoFragment } | undefined;
  empty: ReactNode;
  children: (edges: Edge[]) => ReactNode;
}

/** A connection in each of its states: loading, failed, empty, and with more to come. */
export function PagedList<Data, Edge>({ query, pick, empty, children }: Props<Data, Edge>) {
  return (
    <QueryState query={query}>
      {(data) => {
        const list = pick(data);
        if (!list || (list.edges.length === 0 && !list.pageInfo.hasNextPage)) return empty;
        return (
          <>
            {list.edges.length > 0 && children(list.edges)}
            <LoadMore
              pageInfo={list.pageInfo}
              fetchMore={query.fetchMore}
              list={{ name: "main", length: list.edges.length }}
            />
          </>
        );
      }}
    </QueryState>
  );
}
