import { useMutation, useQuery } from "@apollo/client/react";
import { Plus, Webhook } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import { newClientKey } from "../../api/clientKey.ts";
import { accepted } from "../../api/errors.ts";
import type { CreateWebhookInput } from "../../api/schema.generated.ts";
import { paths } from "../../paths.ts";
import { Page } from "../../ui/Page.tsx";
import { Empty, QueryState } from "../../ui/QueryState.tsx";
import { SecretDialog } from "../../ui/SecretDialog.tsx";
import { t as staff } from "../strings.ts";
import { t } from "./strings.ts";
import { WebhookDialog } from "./WebhookDialog.tsx";
import { WebhookMenu } from "./WebhookMenu.tsx";
import {
  CreateWebhookDocument,
  WebhooksDocument,
  type WebhookFragment,
} from "./webhooks.generated.ts";

export function WebhooksPage() {
  return (
    <Page title={staff.sections.webhooks} intro={t.intro} actions={<NewWebhook />} width="wide">
      <QueryState query={useQuery(WebhooksDocument)}>
        {({ admin }) =>
          admin?.webhooks.length ? (
            <ul className="list webhooks">
              {admin.webhooks.map((webhook) => (
                <WebhookRow key={webhook.id} webhook={webhook} />
              ))}
            </ul>
          ) : (
            <Empty icon={Webhook} title={t.empty} />
          )
        }
      </QueryState>
    </Page>
  );
}

function WebhookRow({ webhook }: { webhook: WebhookFragment }) {
  const { id, url, events, isEnabled } = webhook;
  return (
    <li>
      <div className="stack">
        <div className="row">
          <b>{url}</b>
          <span className={isEnabled ? "badge accent" : "badge warning"}>
            {isEnabled ? t.enabled : t.disabled}
          </span>
        </div>
        <div className="tags">
          {events.map((event) => (
            <span key={event} className="tag">
              {t.events[event]}
            </span>
          ))}
        </div>
        <p className="small">
          <Link to={paths.webhook(id)}>{t.deliveries}</Link>
        </p>
      </div>
      <WebhookMenu webhook={webhook} />
    </li>
  );
}

function NewWebhook() {
  // Set while the dialog is open, so that trying again in it adds one webhook.
  const [clientKey, setClientKey] = useState<string>();
  const [createWebhook, { data, reset }] = useMutation(CreateWebhookDocument, {
    refetchQueries: [WebhooksDocument],
  });
  const secret = data?.createWebhook.secret;

  async function create(input: CreateWebhookInput) {
    accepted((await createWebhook({ variables: { input } })).data?.createWebhook);
  }

  return (
    <>
      <button className="button primary" onClick={() => setClientKey(newClientKey())}>
        <Plus /> {t.add}
      </button>
      {clientKey ? (
        <WebhookDialog
          onSubmit={(fields) => create({ ...fields, clientKey })}
          onClose={() => setClientKey(undefined)}
        />
      ) : (
        secret && (
          <SecretDialog title={t.secret} intro={t.secretIntro} secret={secret} onClose={reset} />
        )
      )}
    </>
  );
}
