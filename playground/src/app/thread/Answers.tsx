import { useApolloClient } from "@apollo/client/react";

import { LoadMore } from "../ui/LoadMore.tsx";
import { Tabs, useChoice } from "../ui/Tabs.tsx";
import { PostCard } from "./PostCard.tsx";
import { t } from "./strings.ts";
import { MoreAnswersDocument } from "./thread.generated.ts";
import { distinctNodes } from "./threadCache.ts";
import type { Thread } from "./types.ts";

const SORTS = ["top", "newest", "oldest"] as const;
const ORDERS = { top: "TOP", newest: "NEWEST", oldest: "OLDEST" } as const;

export const useAnswerOrder = () => ORDERS[useChoice("sort", SORTS)];

export function Answers({ thread, isLoading }: { thread: Thread; isLoading: boolean }) {
  const { id, answerCount, answers } = thread;
  const client = useApolloClient();
  const order = useAnswerOrder();
  const items = distinctNodes(answers.edges).map((answer) => (
    <PostCard key={answer.id} post={answer} thread={thread} />
  ));
  const more = (
    <LoadMore
      key="more"
      label={t.moreAnswers}
      pageInfo={answers.pageInfo}
      // What is on screen meanwhile may be in another order.
      list={isLoading ? undefined : { name: "answers", length: items.length }}
      fetchMore={({ variables }) =>
        client.query({
          query: MoreAnswersDocument,
          variables: { id, order, ...variables },
          fetchPolicy: "network-only",
        })
      }
    />
  );
  // The button stands where its answers will go: above any that was just posted or linked to.
  const paged = answers.edges.slice(0, answers.edges.findLastIndex(({ cursor }) => cursor) + 1);

  return (
    <>
      <div className="row spread answers-heading">
        <h2 aria-live="polite">{t.answerCount(answerCount)}</h2>
        {answerCount > 1 && (
          <Tabs className="pills" label={t.sort} parameter="sort" options={SORTS} names={t.sorts} />
        )}
      </div>
      {items.toSpliced(distinctNodes(paged).length, 0, more)}
    </>
  );
}
