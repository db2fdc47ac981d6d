// An address can name an answer or a comment after its `#`.

import { useApolloClient } from "@apollo/client/react";
import { useEffect, useRef, type ReactNode } from "react";
import { Link, useLocation } from "react-router";

import { historyEntry } from "../historyEntries.ts";
import { toast } from "../ui/toast.ts";
import { t } from "./strings.ts";
import { LinkedPostDocument } from "./thread.generated.ts";
import { addToThread } from "./threadCache.ts";

/** Fetches that post if it is beyond the thread's loaded pages. */
export function useFetchLinkedPost(questionId: string, isLoading: boolean) {
  const client = useApolloClient();
  const id = useLocation().hash.slice(1);

  useEffect(() => {
    if (!id || isLoading || document.getElementById(id)) return;
    const question = { __typename: "Question", id: questionId };

    async function fetchPost() {
      const { data } = await client.query({
        query: LinkedPostDocument,
        variables: { id },
        fetchPolicy: "network-only",
      });
      const post = data?.node;
      if (!post) toast(t.linkedPostGone, "error");
      const answer = post?.__typename === "Comment" ? post.parent : post;
      if (answer?.__typename === "Answer" && answer.question.id === questionId) {
        addToThread(client.cache, question, answer);
      }
      if (post?.__typename === "Comment") addToThread(client.cache, post.parent, post);
    }
    // What follows the `#` may be no id at all. The thread is shown all the same.
    fetchPost().catch(console.warn);
  }, [client, questionId, id, isLoading]);
}

/** Props for a post's element, which take the reader to it when the address names it. */
export function useAnchor<Element extends HTMLElement>(id: string) {
  const ref = useRef<Element>(null);
  const { hash, key } = useLocation();
  const isLinked = hash === `#${id}`;
  useEffect(() => {
    // One who comes back has read on from there.
    if (!isLinked || historyEntry(key).isRevisited) return;
    ref.current?.scrollIntoView();
    ref.current?.focus({ preventScroll: true });
  }, [isLinked, key]);
  return { id, ref, tabIndex: -1, "data-linked": isLinked || undefined };
}

/** A link to a post of the thread on screen. */
export function AnchorLink({ postId, children }: { postId: string; children: ReactNode }) {
  const { search } = useLocation();
  return (
    <Link to={{ search, hash: postId }} replace preventScrollReset>
      {children}
    </Link>
  );
}
