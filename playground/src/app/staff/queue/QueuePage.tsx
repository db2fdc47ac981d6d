import { skipToken, useQuery, useSubscription } from "@apollo/client/react";
import { CircleCheck } from "lucide-react";

import { Page } from "../../ui/Page.tsx";
import { Empty, QueryState } from "../../ui/QueryState.tsx";
import { t as staff } from "../strings.ts";
import { Case } from "./Case.tsx";
import { ReviewQueueChangedDocument, ReviewQueueDocument } from "./queue.generated.ts";
import { t } from "./strings.ts";

/** As many as `queue.graphql` asks for. */
const SHOWN = 50;

export function QueuePage() {
  const query = useQuery(ReviewQueueDocument, { refetchOn: false });
  // Each event is the whole queue. They start after the query, whose reply could be older.
  useSubscription(ReviewQueueChangedDocument, query.loading ? skipToken : { ignoreResults: true });
  return (
    <Page title={staff.sections.queue} intro={t.intro} width="wide">
      <QueryState query={query}>
        {({ staff: queue }) => {
          if (!queue?.cases.edges.length) return <Empty icon={CircleCheck} title={t.empty} />;
          const { cases, caseCount } = queue;
          return (
            <>
              {cases.edges.map(({ node }, position) => (
                <Case key={node.id} reviewCase={node} position={position} />
              ))}
              {caseCount > SHOWN && <p className="notice">{t.more(caseCount - SHOWN)}</p>}
            </>
          );
        }}
      </QueryState>
    </Page>
  );
}
