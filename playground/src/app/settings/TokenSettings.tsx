import { useMutation, useQuery } from "@apollo/client/react";
import { Bot } from "lucide-react";

import { PLAYGROUND_PATH } from "../../basePath.ts";
import { accepted } from "../api/errors.ts";
import type { TokenScope } from "../api/schema.generated.ts";
import { formatDate } from "../i18n/format.ts";
import { hasRole, useViewer } from "../session/session.ts";
import { Choice, Field, Select, type FormValues } from "../ui/Form.tsx";
import { Page } from "../ui/Page.tsx";
import { Empty, QueryState } from "../ui/QueryState.tsx";
import { SecretDialog } from "../ui/SecretDialog.tsx";
import { Time } from "../ui/Time.tsx";
import { ProofButton } from "./ProofButton.tsx";
import { RevokeButton } from "./RevokeButton.tsx";
import { Setting } from "./Setting.tsx";
import {
  CreateApiTokenDocument,
  SignInSettingsDocument,
  type SignInsFragment,
} from "./signIns.generated.ts";
import { t } from "./strings.ts";

type ApiToken = NonNullable<SignInsFragment["account"]>["apiTokens"][number];

const LIFETIMES_IN_DAYS = [7, 30, 90, 365];

export function TokenSettings() {
  const query = useQuery(SignInSettingsDocument);
  return (
    <Page title={t.tokens} intro={t.tokensIntro} actions={<NewToken />}>
      <QueryState query={query}>
        {({ viewer }) =>
          viewer?.account?.apiTokens.length ? (
            <ul className="list">
              {viewer.account.apiTokens.map((token) => (
                <TokenRow key={token.id} token={token} />
              ))}
            </ul>
          ) : (
            <Empty icon={Bot} title={t.noTokens}>
              <a href={PLAYGROUND_PATH}>{t.exploreApi}</a>
            </Empty>
          )
        }
      </QueryState>
    </Page>
  );
}

function TokenRow({ token }: { token: ApiToken }) {
  const { id, name, scopes, createdAt, lastUsedAt, expiresAt } = token;
  const title = (
    <span className="row">
      <bdi>{name}</bdi>
      {scopes.map((scope) => (
        <span key={scope} className="badge">
          {t.scopeNames[scope]}
        </span>
      ))}
    </span>
  );
  const actions = <RevokeButton id={id} label={t.revoke} warning={t.revokeWarning(name)} />;
  return (
    <Setting title={title} actions={actions}>
      <p>
        {t.madeOn(formatDate(createdAt))} ·{" "}
        {expiresAt ? t.expiresOn(formatDate(expiresAt)) : t.neverExpires} ·{" "}
        {lastUsedAt ? t.lastUsed : t.neverUsed} {lastUsedAt && <Time at={lastUsedAt} />}
      </p>
    </Setting>
  );
}

function NewToken() {
  const [createToken, { data, reset }] = useMutation(CreateApiTokenDocument);
  const secret = data?.createApiToken.token;
  const isStaff = hasRole(useViewer(), "MODERATOR");
  const scopes: TokenScope[] = isStaff ? ["READ", "WRITE", "MODERATE"] : ["READ", "WRITE"];

  async function create(password: string | null, { text, isChecked }: FormValues) {
    const input = {
      password,
      name: text("name"),
      scopes: scopes.filter(isChecked),
      expiresInDays: Number(text("expiresInDays")) || null,
    };
    accepted((await createToken({ variables: { input } })).data?.createApiToken);
  }

  return (
    <>
      <ProofButton label={t.newToken} title={t.newToken} submitLabel={t.make} onSubmit={create}>
        <Field name="name" label={t.tokenName} autoComplete="off" required />
        <fieldset>
          <legend>{t.tokenMay}</legend>
          {scopes.map((scope) => (
            <Choice
              key={scope}
              name={scope}
              label={t.scopes[scope]}
              defaultChecked={scope === "READ"}
            />
          ))}
        </fieldset>
        <Select name="expiresInDays" label={t.lifetime} defaultValue={90}>
          {LIFETIMES_IN_DAYS.map((days) => (
            <option key={days} value={days}>
              {t.days(days)}
            </option>
          ))}
          <option value="">{t.forever}</option>
        </Select>
      </ProofButton>
      {secret && (
        <SecretDialog title={t.yourToken} intro={t.tokenIntro} secret={secret} onClose={reset} />
      )}
    </>
  );
}
