import type { useQuery } from "@apollo/client/react";
import { Dumbbell } from "lucide-react";
import type { ReactNode } from "react";

import { PagedList } from "../../ui/PagedList.tsx";
import { Empty } from "../../ui/QueryState.tsx";
import { Time } from "../../ui/Time.tsx";
import { t as lifting } from "../strings.ts";
import { formatWeight, useUnit } from "../units.ts";
import { describeLift } from "./describeLift.ts";
import type { LiftFragment, LiftsQuery, LiftsQueryVariables } from "./lifts.generated.ts";
import { t } from "./strings.ts";

interface Props {
  query: useQuery.Result<LiftsQuery, LiftsQueryVariables, "complete" | "streaming" | "empty">;
  action: (lift: LiftFragment) => ReactNode;
}

export function LiftList({ query, action }: Props) {
  return (
    <PagedList
      query={query}
      pick={({ lifts }) => lifts}
      empty={<Empty icon={Dumbbell} title={t.empty} />}
    >
      {(edges) => (
        <ul className="list lift-list">
          {edges.map(({ node }) => (
            <LiftRow key={node.id} lift={node} action={action(node)} />
          ))}
        </ul>
      )}
    </PagedList>
  );
}

function LiftRow({ lift, action }: { lift: LiftFragment; action: ReactNode }) {
  const { bodyweight, sex, strikeReason, createdAt } = lift;
  const unit = useUnit();
  const name = describeLift(lift, unit);
  return (
    <li>
      <div>
        {strikeReason === null ? <b>{name}</b> : <s>{name}</s>}
        <p className="muted small">
          {t.atBodyweight(formatWeight(bodyweight, unit))} · {lifting.sexes[sex]} ·{" "}
          <Time at={createdAt} />
        </p>
      </div>
      {action}
      {strikeReason !== null && (
        <p className="notice danger plain-text">{t.struckFor(strikeReason)}</p>
      )}
    </li>
  );
}
