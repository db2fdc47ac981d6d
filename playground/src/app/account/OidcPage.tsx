// The page that the OpenID Connect provider returns to.

import { useMutation, useQuery } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import { Link, useNavigate } from "react-router";

import { accepted, describeError } from "../api/errors.ts";
import type { LoginWithOidcInput } from "../api/schema.generated.ts";
import { Submit } from "../ui/Form.tsx";
import { Loading, QueryState } from "../ui/QueryState.tsx";
import { toast } from "../ui/toast.ts";
import {
  LinkOidcDocument,
  LoginWithOidcDocument,
  SignInOptionsDocument,
} from "./account.generated.ts";
import { AccountPage, Problem } from "./AccountPage.tsx";
import { explainOutage } from "./explainOutage.ts";
import { LoginForm } from "./LoginForm.tsx";
import { OidcButton } from "./OidcButton.tsx";
import { forgetFlow, savedFlow, type OidcFlow } from "./oidcFlow.ts";
import { ProofForm } from "./ProofForm.tsx";
import { RememberChoice, shouldRemember } from "./remember.tsx";
import { t } from "./strings.ts";
import { useAdmission } from "./useAdmission.tsx";
import { useSecrets } from "./useSecrets.ts";

interface Return {
  flow: OidcFlow;
  callback: Pick<LoginWithOidcInput, "flowKey" | "state" | "code">;
}

interface LinkOffer {
  ticket: string;
  reason: string;
}

export function OidcPage() {
  const { secrets } = useSecrets("search");
  const [flow] = useState(savedFlow);
  useEffect(forgetFlow, []);

  const code = secrets.get("code");
  const title = flow?.purpose === "link" ? t.linkTitle : t.signIn;
  if (!code || !flow) {
    // Anyone can write a link, so the words in its query are never shown.
    const refusal = secrets.has("error") ? t.providerRefused : null;
    return (
      <AccountPage title={title}>
        <Offer flow={flow} problem={code ? t.staleFlow : refusal} />
      </AccountPage>
    );
  }
  const Finish = flow.purpose === "link" ? FinishLinking : FinishSigningIn;
  const callback = { flowKey: flow.flowKey, state: secrets.get("state") ?? "", code };
  return (
    <AccountPage title={title}>
      <Finish flow={flow} callback={callback} />
    </AccountPage>
  );
}

function Offer({ flow, problem }: { flow: OidcFlow | null; problem: string | null }) {
  const { purpose = "sign-in", next = "/" } = flow ?? {};
  return (
    <QueryState query={useQuery(SignInOptionsDocument)}>
      {({ signInOptions: { oidcName } }) =>
        oidcName === null ? (
          <Problem>{t.oidcOff}</Problem>
        ) : (
          <>
            {problem && <Problem>{problem}</Problem>}
            {purpose === "sign-in" && <RememberChoice />}
            <OidcButton purpose={purpose} next={next}>
              {t.signInWith(oidcName)}
            </OidcButton>
          </>
        )
      }
    </QueryState>
  );
}

function FinishSigningIn({ flow, callback }: Return) {
  const [login] = useMutation(LoginWithOidcDocument);
  const { admit, secondFactorForm } = useAdmission(flow.next);
  const [outcome, setOutcome] = useState<{ problem: string | null }>();
  const [linkOffer, setLinkOffer] = useState<LinkOffer>();
  const hasAsked = useRef(false);

  useEffect(() => {
    // The provider's code works only once.
    if (hasAsked.current) return;
    hasAsked.current = true;
    login({ variables: { input: { ...callback, remember: shouldRemember() } } })
      .catch(explainOutage(t.oidcDown))
      .then(({ data }) => {
        const ticket = data?.loginWithOidc.oidcLinkTicket;
        const isByAddress = data?.loginWithOidc.userErrors[0]?.code === "TAKEN";
        if (ticket) setLinkOffer({ ticket, reason: isByAddress ? t.linkOffer : t.relinkOffer });
        else admit(data?.loginWithOidc);
        // Whoever gives up on the second factor is offered the provider again.
        if (data?.loginWithOidc.secondFactorTicket) setOutcome({ problem: null });
      })
      .catch((error: unknown) => setOutcome({ problem: describeError(error) }));
  });

  if (linkOffer) return <LinkByPassword flow={flow} {...linkOffer} />;
  return secondFactorForm ?? (outcome ? <Offer flow={flow} {...outcome} /> : <Loading />);
}

/** For someone whose address at the provider is an account's, or whose link a reset removed. */
function LinkByPassword({ flow, ticket, reason }: LinkOffer & { flow: OidcFlow }) {
  const greeting = (username: string) => `${t.linked} ${t.signedIn(username)}`;
  const { admit, secondFactorForm } = useAdmission(flow.next, { greeting });
  return (
    secondFactorForm ?? (
      <>
        <p className="notice accent" role="alert">
          {reason}
        </p>
        <LoginForm admit={admit} oidcLinkTicket={ticket} />
        <p className="or">{t.or}</p>
        <OidcButton purpose="sign-in" next={flow.next}>
          {t.startAgain}
        </OidcButton>
      </>
    )
  );
}

/** The password is asked for only now, so that it is never stored during the visit. */
function FinishLinking({ flow, callback }: Return) {
  const [linkOidc] = useMutation(LinkOidcDocument);
  const navigate = useNavigate();

  async function link(password: string | null) {
    const input = { ...callback, password };
    const { data } = await linkOidc({ variables: { input } }).catch(explainOutage(t.oidcDown));
    accepted(data?.linkOidc);
    toast(t.linked);
    await navigate(flow.next, { replace: true });
  }

  const actions = (
    <>
      <Link className="button" to={flow.next} replace>
        {t.notNow}
      </Link>
      <Submit>{t.link}</Submit>
    </>
  );
  return (
    <ProofForm onSubmit={link} actions={actions} returnPath={flow.next}>
      <p>{t.linkIntro}</p>
    </ProofForm>
  );
}
