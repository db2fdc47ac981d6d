import { Award, Check } from "lucide-react";
import { Link } from "react-router";

import { formatCompact } from "../i18n/format.ts";
import { paths } from "../paths.ts";
import { FollowButton } from "../ui/FollowButton.tsx";
import { ServerHtml } from "../ui/ServerHtml.tsx";
import { TagLinks } from "../ui/TagLinks.tsx";
import { Time } from "../ui/Time.tsx";
import { AcceptButton } from "./AcceptButton.tsx";
import { BookmarkButton } from "./BookmarkButton.tsx";
import { Comments } from "./Comments.tsx";
import { Author, Credit } from "./Credit.tsx";
import { AnchorLink, useAnchor } from "./linkedPost.tsx";
import { PostMenu } from "./PostMenu.tsx";
import { t } from "./strings.ts";
import type { Answer, Thread } from "./types.ts";
import { useEditing } from "./useEditing.tsx";
import { Votes } from "./Votes.tsx";

/** The question or one of its answers, with its comments. */
export function PostCard({ post, thread }: { post: Thread | Answer; thread: Thread }) {
  const isQuestion = post.__typename === "Question";
  const isAccepted = !isQuestion && post.isAccepted;
  const parent = isQuestion ? null : thread;
  const anchor = useAnchor(post.id);
  const { editor, startEditing } = useEditing(post, parent, anchor.ref);

  return (
    <article
      {...anchor}
      className={isAccepted ? "card post accepted" : "card post"}
      aria-label={isQuestion ? t.question : t.answer}
    >
      <header className="byline">
        <Author post={post} avatarSize={28} />
        {post.author && (
          <span className="reputation" title={t.reputation}>
            <Award role="img" aria-label={t.reputation} />
            {formatCompact(post.author.reputation)}
          </span>
        )}
        <AnchorLink postId={post.id}>
          <Time at={post.createdAt} />
        </AnchorLink>
        {post.editedAt && <Link to={paths.history(post.id)}>{t.edited}</Link>}
        {isAccepted && (
          <span className="badge accent">
            <Check /> {t.accepted}
          </span>
        )}
      </header>
      {editor ?? (
        <>
          {isQuestion && post.isTombstone && <p className="muted">{t.tombstone}</p>}
          <ServerHtml html={post.bodyHtml} />
          {isQuestion && post.tags.length > 0 && <TagLinks tags={post.tags} />}
        </>
      )}
      {post.credit && <Credit credit={post.credit} />}
      <div className="row post-acts">
        <Votes post={post} />
        {isQuestion && <FollowButton subject={post} className="button quiet small" />}
        {!isQuestion && thread.viewerCanAcceptAnswer && <AcceptButton answer={post} />}
        <BookmarkButton post={post} className="button quiet small" />
        <PostMenu post={post} parent={parent} askerId={thread.author?.id} onEdit={startEditing} />
      </div>
      <Comments parent={post} thread={thread} />
    </article>
  );
}
