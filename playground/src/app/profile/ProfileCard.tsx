import { Ban, Flag, Mail, Shield } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import { formatDate, formatDateTime, formatNumber } from "../i18n/format.ts";
import { paths } from "../paths.ts";
import { hasRole, useViewer } from "../session/session.ts";
import { FollowButton } from "../ui/FollowButton.tsx";
import { Menu } from "../ui/Menu.tsx";
import { ReportDialog } from "../ui/ReportDialog.tsx";
import { t as common } from "../ui/strings.ts";
import { Avatar } from "../ui/UserLink.tsx";
import { BlockButton, BlockDialog } from "./BlockButton.tsx";
import type { ProfileCardFragment } from "./profile.generated.ts";
import { t } from "./strings.ts";

export interface ProfileProps {
  user: ProfileCardFragment;
}

export function ProfileCard({ user }: ProfileProps) {
  const { suspension } = user;
  const figures = [
    [t.reputation, user.reputation],
    [t.upvotes, user.upvotesReceived],
    [t.followers, user.followerCount],
  ] as const;
  return (
    <div className="card stack">
      <div className="profile-heading">
        <Avatar user={user} size={80} />
        <div className="profile-names">
          <h1>
            <bdi>{user.displayName}</bdi>
          </h1>
          <p className="byline">
            <bdi>@{user.username}</bdi>
            <span>{t.joined(formatDate(user.createdAt))}</span>
            {user.role !== "MEMBER" && (
              <span className="badge accent">{common.roles[user.role]}</span>
            )}
          </p>
        </div>
        <div className="row">
          <Actions user={user} />
        </div>
      </div>
      {user.bio && <p className="plain-text">{user.bio}</p>}
      <dl className="profile-figures">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{formatNumber(value)}</dd>
          </div>
        ))}
      </dl>
      {user.viewerIsBlocking && <p className="notice">{t.isBlocked}</p>}
      {suspension && (
        <p className="notice danger">
          {suspension.until
            ? t.suspended(formatDateTime(suspension.until), suspension.reason)
            : t.banned(suspension.reason)}
        </p>
      )}
    </div>
  );
}

function Actions({ user }: ProfileProps) {
  const viewer = useViewer();
  const [dialog, setDialog] = useState<"block" | "report">();
  const close = () => setDialog(undefined);

  if (!viewer) return <FollowButton subject={user} />;
  if (viewer.user.id === user.id) {
    return (
      <Link className="button" to="/settings/profile">
        {t.edit}
      </Link>
    );
  }
  return (
    <>
      {user.viewerIsBlocking ? <BlockButton user={user} /> : <FollowButton subject={user} />}
      {user.viewerCanMessage && (
        <Link className="button" to={paths.conversation(user)}>
          <Mail /> {t.message}
        </Link>
      )}
      <Menu label={t.more}>
        {!user.viewerIsBlocking && (
          <button onClick={() => setDialog("block")}>
            <Ban /> {t.block}
          </button>
        )}
        <button onClick={() => setDialog("report")}>
          <Flag /> {common.report}
        </button>
        {hasRole(viewer, "MODERATOR") && (
          <Link to={`/staff/members/${encodeURIComponent(user.username)}`}>
            <Shield /> {t.moderate}
          </Link>
        )}
      </Menu>
      {dialog === "block" && <BlockDialog user={user} onClose={close} />}
      {dialog === "report" && <ReportDialog subject={user} onClose={close} />}
    </>
  );
}
