import {
  ArrowBigUp,
  AtSign,
  CircleCheck,
  EyeOff,
  Megaphone,
  MessageCircle,
  MessageSquareText,
  Reply,
  Rss,
  ShieldAlert,
  ShieldCheck,
  UserRoundPlus,
  type LucideIcon,
} from "lucide-react";
import { Link } from "react-router";

import type { AuditAct, NotificationKind } from "../api/schema.generated.ts";
import { paths } from "../paths.ts";
import { excerptOf } from "../ui/excerpt.ts";
import { ServerHtml } from "../ui/ServerHtml.tsx";
import { Time } from "../ui/Time.tsx";
import { toastError } from "../ui/toast.ts";
import type { NotificationFragment } from "./notifications.generated.ts";
import { t } from "./strings.ts";
import { useMarkRead } from "./useNotifications.ts";

const ICONS: Record<NotificationKind, LucideIcon> = {
  ANSWER: MessageSquareText,
  COMMENT: MessageCircle,
  REPLY: Reply,
  MENTION: AtSign,
  UPVOTE: ArrowBigUp,
  ACCEPTED: CircleCheck,
  FOLLOWER: UserRoundPlus,
  FOLLOWED_QUESTION: Rss,
  ANNOUNCEMENT: Megaphone,
  POST_HIDDEN: EyeOff,
  POST_APPROVED: ShieldCheck,
  MODERATED: ShieldAlert,
};

const MODERATOR_ACTS: Partial<Record<AuditAct, string>> = t.moderatorActs;

export function NotificationItem({ notification }: { notification: NotificationFragment }) {
  const { id, kind, isRead, actor, actorCount, question, post } = notification;
  const { announcement, hiddenPost, moderation } = notification;
  const markRead = useMarkRead();
  function read() {
    if (!isRead) markRead({ notificationId: id }, [notification]).catch(toastError);
  }

  const Icon = ICONS[kind];
  const name = actor?.displayName ?? t.someone;
  const who = actorCount > 1 ? t.andOthers(name, actorCount - 1) : name;
  const moderatedPost = hiddenPost ?? moderation?.post;
  const reason = (hiddenPost ?? moderation)?.reason;
  const postId = (post ?? question)?.id;
  return (
    <li className={isRead ? "notification" : "notification unread"}>
      <Icon />
      <div>
        <p>
          {actorCount > 0 && (
            <>
              {actor ? (
                <Link className="actor" to={paths.user(actor.username)} onClick={read}>
                  <bdi>{who}</bdi>
                </Link>
              ) : (
                who
              )}{" "}
            </>
          )}
          {(moderation && MODERATOR_ACTS[moderation.act]) ?? t.acts[kind]}
        </p>
        {question && postId && (
          <Link className="notification-subject" to={paths.post(postId)} onClick={read}>
            {question.title}
          </Link>
        )}
        {post && post.id !== question?.id && (
          <p className="notification-excerpt">{excerptOf(post.bodyHtml)}</p>
        )}
        {announcement && <ServerHtml html={announcement.bodyHtml} />}
        {moderatedPost && (
          <Link
            className="notification-subject"
            to={paths.post(moderatedPost.postId)}
            onClick={read}
          >
            {moderatedPost.title ?? excerptOf(moderatedPost.bodyHtml)}
          </Link>
        )}
        {reason && <p>{t.reason(reason)}</p>}
        {hiddenPost?.state === "VISIBLE" && <p>{t.shownAgain}</p>}
        {moderation?.act === "RESET_USERNAME" && moderation.user && (
          <p>{t.signInAs(moderation.user.username)}</p>
        )}
        <Time at={notification.createdAt} />
      </div>
      {!isRead && (
        <button className="icon-button" aria-label={t.markRead} title={t.markRead} onClick={read} />
      )}
    </li>
  );
}
