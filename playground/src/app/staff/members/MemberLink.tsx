import { Link } from "react-router";

import type { UserLinkFragment } from "../../api/fragments.generated.ts";
import { t as common } from "../../ui/strings.ts";
import { Avatar } from "../../ui/UserLink.tsx";
import type { StandingFragment } from "./members.generated.ts";
import { t } from "./strings.ts";

export const memberPath = (username: string) => `/staff/members/${encodeURIComponent(username)}`;

interface Props {
  user: UserLinkFragment | null;
  /** 0 for none. */
  avatarSize?: number;
}

/** Leads to the staff's page about a member, where `UserLink` leads to the profile. */
export function MemberLink({ user, avatarSize = 22 }: Props) {
  if (!user) return <span className="muted">{common.formerMember}</span>;
  return (
    <Link className="user-link" to={memberPath(user.username)}>
      {avatarSize > 0 && <Avatar user={user} size={avatarSize} />}
      <bdi>{user.displayName}</bdi>
    </Link>
  );
}

/** Nothing for an ordinary member in good standing. */
export function StandingBadge({ user: { role, suspension } }: { user: StandingFragment }) {
  return (
    <>
      {role !== "MEMBER" && <span className="badge accent">{common.roles[role]}</span>}
      {suspension?.until && <span className="badge warning">{t.suspended}</span>}
      {suspension?.until === null && (
        <span className="badge danger">{suspension.isSpammer ? t.spammer : t.banned}</span>
      )}
    </>
  );
}
