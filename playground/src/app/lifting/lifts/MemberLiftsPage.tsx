import { useQuery } from "@apollo/client/react";
import { useParams } from "react-router";

import type { UserLinkFragment } from "../../api/fragments.generated.ts";
import { useListQuery } from "../../api/useListQuery.ts";
import { useViewer } from "../../session/session.ts";
import { mayModerate } from "../../staff/mayModerate.ts";
import { NotFound, Page } from "../../ui/Page.tsx";
import { QueryState } from "../../ui/QueryState.tsx";
import { UserLink } from "../../ui/UserLink.tsx";
import { useUnit } from "../units.ts";
import { UnitSwitch } from "../UnitSwitch.tsx";
import { LiftList } from "./LiftList.tsx";
import { LifterDocument, LiftsDocument } from "./lifts.generated.ts";
import { StrikeButton } from "./striking.tsx";
import { t } from "./strings.ts";

export function MemberLiftsPage() {
  const { username = "" } = useParams();
  return (
    <QueryState query={useQuery(LifterDocument, { variables: { username } })}>
      {({ user }) => (user ? <MemberLifts user={user} /> : <NotFound />)}
    </QueryState>
  );
}

function MemberLifts({ user }: { user: UserLinkFragment }) {
  const query = useListQuery(LiftsDocument, { userId: user.id, unit: useUnit() });
  const isStaff = mayModerate(useViewer(), user);
  return (
    <Page title={t.recorded} intro={<UserLink user={user} />} actions={<UnitSwitch />}>
      <LiftList query={query} action={(lift) => isStaff && <StrikeButton lift={lift} />} />
    </Page>
  );
}
