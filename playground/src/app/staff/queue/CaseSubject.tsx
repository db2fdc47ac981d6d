import { HideVersionButton } from "../../posts/HideVersionButton.tsx";
import { t as history } from "../../posts/strings.ts";
import { Avatar } from "../../ui/UserLink.tsx";
import { PostText } from "../posts/PostText.tsx";
import type { ReviewCaseFragment } from "./queue.generated.ts";
import { t } from "./strings.ts";

/** What a case is about: as it was reported, if it has changed since, and then as it is now. */
export function CaseSubject(props: { reviewCase: ReviewCaseFragment; mayAct: boolean }) {
  const { kind, user, post, messageText, reportedRevisions, reportedProfile } = props.reviewCase;
  const hasChanged = reportedRevisions.length > 0 || reportedProfile !== null;
  return (
    <>
      {hasChanged && <h2>{t.asReported}</h2>}
      {reportedRevisions.map((version) => (
        <div key={version.id} className="quoted reported">
          {version.title && <span className="post-title">{version.title}</span>}
          <p className="plain-text">{version.body}</p>
          {version.tags.length > 0 && (
            <p className="muted small">
              {history.tags} {version.tags.join(" ")}
            </p>
          )}
          <div className="row">
            <span className="muted small">
              {version.isHidden ? history.versionIsHidden : t.stillInHistory}
            </span>
            {props.mayAct && <HideVersionButton version={version} />}
          </div>
        </div>
      ))}
      {reportedProfile && <p className="quoted reported plain-text">{reportedProfile}</p>}

      {hasChanged && <h2>{t.asItIsNow}</h2>}
      {post && <PostText record={post} />}
      {messageText !== null && <p className="quoted plain-text">{messageText}</p>}
      {kind === "MEMBER" && user && (
        <div className="quoted member-heading">
          <Avatar user={user} size={56} />
          <div>
            <strong>{user.displayName}</strong> <bdi className="muted">@{user.username}</bdi>
            <p className="plain-text">{user.bio}</p>
          </div>
        </div>
      )}
    </>
  );
}
