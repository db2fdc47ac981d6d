import { useQuery } from "@apollo/client/react";
import { Link, Navigate, useParams } from "react-router";

import { formatDate, formatDateTime, formatNumber } from "../../i18n/format.ts";
import { paths } from "../../paths.ts";
import { hasRole, useViewer } from "../../session/session.ts";
import { NotFound, Page } from "../../ui/Page.tsx";
import { QueryState } from "../../ui/QueryState.tsx";
import { Avatar } from "../../ui/UserLink.tsx";
import { AuditLog } from "../log/AuditLog.tsx";
import { MemberActions } from "./MemberActions.tsx";
import { memberPath, StandingBadge } from "./MemberLink.tsx";
import { StaffMemberDocument, type StaffMemberQuery } from "./members.generated.ts";
import { t } from "./strings.ts";

export function MemberPage() {
  const { username = "" } = useParams();
  const query = useQuery(StaffMemberDocument, { variables: { username } });
  return (
    <QueryState query={query}>
      {({ user }) => {
        if (!user) return <NotFound />;
        // The address follows a username that is reset.
        if (user.username !== username) return <Navigate to={memberPath(user.username)} replace />;
        return <Member user={user} />;
      }}
    </QueryState>
  );
}

function Member({ user }: { user: NonNullable<StaffMemberQuery["user"]> }) {
  const isAdministrator = hasRole(useViewer(), "ADMINISTRATOR");
  const { suspension } = user;
  const links = (
    <>
      <Link className="button" to={paths.user(user.username)}>
        {t.profile}
      </Link>
      {isAdministrator && (
        <Link className="button" to={`/staff/posts?author=${encodeURIComponent(user.id)}`}>
          {t.theirPosts}
        </Link>
      )}
    </>
  );
  return (
    <Page title={user.displayName} actions={links} width="wide">
      <div className="card stack">
        <div className="member-heading">
          <Avatar user={user} size={56} />
          <div>
            <div className="row">
              <bdi>@{user.username}</bdi> <StandingBadge user={user} />
            </div>
            <p className="muted small">
              {t.reputation(formatNumber(user.reputation))} · {t.joined(formatDate(user.createdAt))}
            </p>
            <p className="plain-text">{user.bio}</p>
          </div>
        </div>
        {suspension && (
          <p className="notice danger">
            {suspension.until
              ? t.suspendedUntil(formatDateTime(suspension.until), suspension.reason)
              : t.bannedFor(suspension.reason)}
          </p>
        )}
        <div className="row">
          <MemberActions user={user} />
        </div>
      </div>
      <h2>{t.history}</h2>
      {/* An act that changes their standing adds an entry, so the log loads afresh. */}
      <AuditLog key={JSON.stringify([user.role, suspension])} userId={user.id} />
    </Page>
  );
}
