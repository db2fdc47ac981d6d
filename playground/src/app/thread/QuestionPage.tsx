import { useApolloClient, useMutation, useQuery } from "@apollo/client/react";
import { useEffect } from "react";
import { useParams } from "react-router";

import { errorCode } from "../api/errors.ts";
import { useFetchPolicy } from "../api/useListQuery.ts";
import { StrandedDrafts } from "../editor/StrandedDrafts.tsx";
import { AskLink } from "../questions/AskLink.tsx";
import { QuestionLinks } from "../questions/QuestionLinks.tsx";
import { useSimilarQuestions } from "../questions/useSimilarQuestions.ts";
import { onDemand } from "../ui/onDemand.tsx";
import { NotFound, usePageTitle } from "../ui/Page.tsx";
import { Failure, QueryState } from "../ui/QueryState.tsx";
import { RecordViewDocument } from "./acts.generated.ts";
import { AnswerForm } from "./AnswerForm.tsx";
import { Answers, useAnswerOrder } from "./Answers.tsx";
import { useFetchLinkedPost } from "./linkedPost.tsx";
import { PostCard } from "./PostCard.tsx";
import { QuestionHeading } from "./QuestionHeading.tsx";
import { t } from "./strings.ts";
import { ThreadDocument } from "./thread.generated.ts";
import type { Thread } from "./types.ts";
import { useLiveThread } from "./useLiveThread.ts";

import "./thread.css";

const OutOfSight = onDemand(async () => (await import("../posts/OutOfSight.tsx")).default);

export function QuestionPage() {
  const { id = "" } = useParams();
  return <Question key={id} id={id} />;
}

function Question({ id }: { id: string }) {
  const client = useApolloClient();
  const variables = { id, order: useAnswerOrder() };
  const isCached = () => Boolean(client.readQuery({ query: ThreadDocument, variables })?.question);
  // After Back or a break its subscriptions catch up, so the reader keeps their loaded pages.
  const query = useQuery(ThreadDocument, {
    variables,
    fetchPolicy: useFetchPolicy(variables.order, isCached),
    refetchOn: false,
  });
  if (errorCode(query.error) === "BAD_USER_INPUT") return <NotFound />;
  return (
    <QueryState query={{ ...query, data: query.data ?? query.previousData }}>
      {({ question }) =>
        question ? (
          <LiveThread thread={question} query={query} />
        ) : (
          <>
            <StrandedDrafts />
            <OutOfSight postId={id} onBack={query.refetch} />
          </>
        )
      }
    </QueryState>
  );
}

interface Props {
  thread: Thread;
  query: { loading: boolean; error?: unknown; refetch: () => Promise<unknown> };
}

function LiveThread({ thread, query }: Props) {
  const { id, title } = thread;
  const viewerCount = useLiveThread(thread, query);
  const related = useSimilarQuestions(title, id);
  const [recordView] = useMutation(RecordViewDocument);
  usePageTitle(title);
  useFetchLinkedPost(id, query.loading);

  useEffect(() => {
    recordView({ variables: { questionId: id } }).catch(console.warn);
  }, [recordView, id]);

  return (
    <div className="with-sidebar">
      <div className="stack">
        <QuestionHeading thread={thread} viewerCount={viewerCount} />
        {query.error !== undefined && <Failure error={query.error} refetch={query.refetch} />}
        <PostCard post={thread} thread={thread} />
        <Answers thread={thread} isLoading={query.loading} />
        <AnswerForm thread={thread} />
      </div>
      <aside>
        <AskLink />
        {related.length > 0 && (
          <section className="card">
            <h2 className="side-heading">{t.related}</h2>
            <QuestionLinks questions={related} />
          </section>
        )}
      </aside>
    </div>
  );
}
