import { useMutation } from "@apollo/client/react";
import { Check, Flag, Hourglass } from "lucide-react";
import { useState } from "react";

import { accepted } from "../../api/errors.ts";
import type { Verdict } from "../../api/schema.generated.ts";
import { useViewer } from "../../session/session.ts";
import { ActionButton } from "../../ui/ActionButton.tsx";
import { ReasonDialog } from "../../ui/ReasonDialog.tsx";
import { t as common } from "../../ui/strings.ts";
import { Time } from "../../ui/Time.tsx";
import { toast } from "../../ui/toast.ts";
import { mayModerate } from "../mayModerate.ts";
import { MemberActions } from "../members/MemberActions.tsx";
import { MemberLink, StandingBadge } from "../members/MemberLink.tsx";
import { t as posts } from "../posts/strings.ts";
import { CaseSubject } from "./CaseSubject.tsx";
import { SettleCaseDocument, type ReviewCaseFragment } from "./queue.generated.ts";
import { t } from "./strings.ts";
import { useIsSteady } from "./useIsSteady.ts";

export function Case({
  reviewCase,
  position,
}: {
  reviewCase: ReviewCaseFragment;
  position: number;
}) {
  const { id, kind, user, post, heldFor, reports, createdAt } = reviewCase;
  const mayAct = mayModerate(useViewer(), user);
  const isSteady = useIsSteady(position);
  const [isRemoving, setIsRemoving] = useState(false);
  const [settleCase] = useMutation(SettleCaseDocument);

  async function settle(verdict: Verdict, reason = "") {
    const { data } = await settleCase({ variables: { input: { caseId: id, verdict, reason } } });
    accepted(data?.settleCase);
    toast(t.settled);
  }

  return (
    <article className="card case">
      <div className="row small">
        <span className="badge">{post ? posts.kinds[post.kind] : t.kinds[kind]}</span>
        <MemberLink user={user} />
        {user && <StandingBadge user={user} />}
        <span className="muted">
          <Time at={createdAt} />
        </span>
      </div>

      <CaseSubject reviewCase={reviewCase} mayAct={mayAct} />

      <ul className="grounds">
        {heldFor && (
          <li>
            <span className="badge warning">
              <Hourglass /> {posts.states.HELD}
            </span>
            <span>{heldFor}</span>
          </li>
        )}
        {reports.map(({ reason, details, reporter }, index) => (
          <li key={index}>
            <span className="badge danger">
              <Flag /> {common.reportReasons[reason]}
            </span>
            <MemberLink user={reporter} avatarSize={0} />
            {details && <q>{details}</q>}
          </li>
        ))}
      </ul>

      {mayAct ? (
        <div className="row">
          <ActionButton disabled={!isSteady} action={() => settle("KEEP")}>
            <Check /> {heldFor ? t.approve : t.keep}
          </ActionButton>
          <button
            className="button danger"
            disabled={!isSteady}
            onClick={() => setIsRemoving(true)}
          >
            {t.remove[kind]}
          </button>
          {user && <MemberActions user={user} inMenu />}
        </div>
      ) : (
        <p className="muted small">{t.ownCase}</p>
      )}
      {isRemoving && (
        <ReasonDialog
          title={t.remove[kind]}
          effect={t.removeEffect[kind]}
          submitLabel={t.remove[kind]}
          defaultReason={reports[0] && common.reportReasons[reports[0].reason]}
          onSubmit={(reason) => settle("REMOVE", reason)}
          onClose={() => setIsRemoving(false)}
        />
      )}
    </article>
  );
}
