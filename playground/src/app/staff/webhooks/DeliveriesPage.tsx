import { useMutation, useQuery } from "@apollo/client/react";
import { RefreshCw, Send } from "lucide-react";
import { useParams } from "react-router";

import { accepted } from "../../api/errors.ts";
import { formatDateTime } from "../../i18n/format.ts";
import { ActionButton } from "../../ui/ActionButton.tsx";
import { NotFound, Page } from "../../ui/Page.tsx";
import { PagedList } from "../../ui/PagedList.tsx";
import { Empty } from "../../ui/QueryState.tsx";
import { Tabs, useChoice } from "../../ui/Tabs.tsx";
import { Time } from "../../ui/Time.tsx";
import { toast } from "../../ui/toast.ts";
import { t as staff } from "../strings.ts";
import { t } from "./strings.ts";
import {
  DeliveriesDocument,
  ResendDeliveryDocument,
  type DeliveryFragment,
} from "./webhooks.generated.ts";

const FILTERS = ["all", "PENDING", "DELIVERED", "FAILED", "SKIPPED"] as const;
const TONES = { PENDING: "warning", DELIVERED: "accent", FAILED: "danger", SKIPPED: "" };

export function DeliveriesPage() {
  const { id } = useParams();
  const filter = useChoice("state", FILTERS);
  const state = filter === "all" ? undefined : filter;
  // The API has webhooks only as a list, so paging this one spoils the others' cached deliveries.
  const query = useQuery(DeliveriesDocument, {
    variables: { state },
    fetchPolicy: "network-only",
    refetchOn: false,
  });
  const webhooks = (query.data ?? query.previousData)?.admin?.webhooks;
  const webhook = webhooks?.find((it) => it.id === id);
  if (webhooks && !webhook) return <NotFound />;

  const names = { all: staff.all, ...t.states, PENDING: t.pendingOrFailing };
  const refresh = (
    <ActionButton action={() => query.refetch()}>
      <RefreshCw /> {t.refresh}
    </ActionButton>
  );
  return (
    <Page title={t.deliveries} intro={webhook?.url} actions={refresh} width="wide">
      {webhook?.isEnabled === false && <p className="notice warning">{t.disabledNotice}</p>}
      <Tabs className="pills" label={t.state} parameter="state" options={FILTERS} names={names} />
      <PagedList
        query={query}
        pick={() => webhook?.deliveries}
        empty={<Empty icon={Send} title={state ? staff.noMatch : t.noDeliveries} />}
      >
        {(edges) => (
          <ol className="list webhooks">
            {edges.map(({ node }) => (
              <DeliveryRow key={node.id} delivery={node} />
            ))}
          </ol>
        )}
      </PagedList>
    </Page>
  );
}

function DeliveryRow({ delivery }: { delivery: DeliveryFragment }) {
  const { id, messageId, event, state, attempts, outcome, createdAt, attemptedAt, retryAt } =
    delivery;
  const [resendDelivery] = useMutation(ResendDeliveryDocument, { variables: { deliveryId: id } });

  async function resend() {
    accepted((await resendDelivery()).data?.resendWebhookDelivery);
    toast(t.resent);
  }

  return (
    <li>
      <div className="stack">
        <div className="row">
          <b>{t.events[event]}</b>
          {retryAt ? (
            <span className="badge danger">{t.failing}</span>
          ) : (
            <span className={`badge ${TONES[state]}`}>{t.states[state]}</span>
          )}
          <span className="muted small">
            <Time at={createdAt} />
          </span>
        </div>
        <div className="muted small">
          {attemptedAt && outcome && (
            <p>{t.tried(attempts, formatDateTime(attemptedAt), outcome)}</p>
          )}
          {retryAt && <p>{t.nextTry(formatDateTime(retryAt))}</p>}
          <code>{messageId}</code>
        </div>
      </div>
      <ActionButton className="button small" action={resend}>
        {t.resend}
      </ActionButton>
    </li>
  );
}
