import { ArrowDown } from "lucide-react";
import { Fragment, useEffect, useRef, type ReactNode } from "react";

import { formatDate } from "../i18n/format.ts";
import { Message, UnsentMessage } from "./Message.tsx";
import type { CorrespondentFragment, MessageFragment } from "./messages.generated.ts";
import type { Unsent } from "./outbox.ts";
import { t } from "./strings.ts";
import { useMarkRead } from "./useMarkRead.ts";

interface Props {
  user: CorrespondentFragment;
  /** The latest first. */
  messages: MessageFragment[];
  hasUnread: boolean;
  unsent: Unsent[];
  onEdit: ((unsent: Unsent) => void) | undefined;
  /** What stands above the oldest message. */
  children: ReactNode;
}

// The log is laid out from its end, which is where 0 is.
const scrollToEnd = (log: HTMLElement | null) => log?.scrollTo({ top: 0 });

export function MessageLog({ user, messages, hasUnread, unsent, onEdit, children }: Props) {
  const log = useRef<HTMLDivElement>(null);
  const lastUnsentKey = unsent.at(-1)?.clientKey;
  useEffect(() => {
    if (lastUnsentKey) scrollToEnd(log.current);
  }, [lastUnsentKey]);

  const unread = messages.filter(
    ({ sender, readAt }) => hasUnread && sender?.id === user.id && !readAt,
  );
  const hasNewBelow = useMarkRead(
    log,
    unread.map(({ id }) => id),
  );

  // A receipt covers all before it, so only the latest is shown.
  const own = messages.filter(({ sender }) => sender?.id !== user.id);
  const lastRead = own.find(({ readAt }) => readAt);
  function statusOf(message: MessageFragment) {
    if (message === lastRead) return t.read;
    if (message.isHeld) return t.held;
    return message === own[0] ? t.sent : undefined;
  }

  return (
    <>
      <div ref={log} className="message-log" role="log" aria-label={t.title} tabIndex={0}>
        <div>
          {children}
          {messages.length + unsent.length === 0 && <p className="message-note">{t.noMessages}</p>}
          {messages.toReversed().map((message, index, all) => {
            const day = formatDate(message.createdAt);
            const previous = all[index - 1];
            const startsDay = !previous || formatDate(previous.createdAt) !== day;
            return (
              <Fragment key={message.id}>
                {startsDay && <p className="message-note">{day}</p>}
                <Message
                  message={message}
                  from={message.sender?.id === user.id ? user.displayName : null}
                  status={statusOf(message)}
                />
              </Fragment>
            );
          })}
          {unsent.map((message) => (
            <UnsentMessage key={message.clientKey} unsent={message} onEdit={onEdit} />
          ))}
        </div>
      </div>
      <div className="new-below" role="status">
        {hasNewBelow && (
          <button className="button small" onClick={() => scrollToEnd(log.current)}>
            <ArrowDown /> {t.newBelow}
          </button>
        )}
      </div>
    </>
  );
}
