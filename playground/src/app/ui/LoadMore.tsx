import { useEffect, useMemo, useRef } from "react";
import { useLocation } from "react-router";

import type { PageInfoFragment } from "../api/fragments.generated.ts";
import { historyEntry } from "../historyEntries.ts";
import { ActionButton } from "./ActionButton.tsx";
import { t } from "./strings.ts";

interface Props {
  pageInfo: PageInfoFragment;
  /** Of a query with an `$after` variable. The cache joins the pages. */
  fetchMore: (options: { variables: { after: string | null } }) => Promise<unknown>;
  label?: string;
  /** With this, Back and a reload bring back as many items. The name is unique on its page. */
  list?: { name: string; length: number };
}

export function LoadMore({ pageInfo, fetchMore, label = t.loadMore, list }: Props) {
  const { hasNextPage, endCursor } = pageInfo;
  const load = () => fetchMore({ variables: { after: endCursor } });
  const isShorter = useIsShorterThanBefore(list);
  const requested = useRef<string | null>(null);

  useEffect(() => {
    if (!isShorter || !hasNextPage || requested.current === endCursor) return;
    requested.current = endCursor;
    // After a failure the button is still there.
    load().catch(console.warn);
  });

  if (!hasNextPage) return null;
  return (
    <ActionButton className="button load-more" action={load}>
      {label}
    </ActionButton>
  );
}

/** Compares a list with what it was when the reader last left this entry of the history. */
function useIsShorterThanBefore(list: Props["list"]) {
  const { key } = useLocation();
  const { name, length = 0 } = list ?? {};
  const before = useMemo(() => (name ? historyEntry(key).listLengths[name] : 0) ?? 0, [key, name]);
  useEffect(() => {
    if (name && length > before) historyEntry(key).listLengths[name] = length;
  }, [key, name, length, before]);
  return length < before;
}
