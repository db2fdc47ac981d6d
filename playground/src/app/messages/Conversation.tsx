import { ArrowLeft } from "lucide-react";
import { useRef } from "react";
import { Link } from "react-router";

import { laterPages } from "../api/useEvents.ts";
import { StrandedDrafts } from "../editor/StrandedDrafts.tsx";
import { useSignedInViewer } from "../session/session.ts";
import { LoadMore } from "../ui/LoadMore.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { UserLink } from "../ui/UserLink.tsx";
import { Composer, type ComposerHandle } from "./Composer.tsx";
import { ConversationMenu } from "./ConversationMenu.tsx";
import { MessageLog } from "./MessageLog.tsx";
import type { CorrespondentFragment } from "./messages.generated.ts";
import { discard, type Unsent } from "./outbox.ts";
import { t } from "./strings.ts";
import { useIsTyping } from "./typing.ts";
import { useMessages } from "./useMessages.ts";
import { useUnsent } from "./useUnsent.ts";

export function Conversation({ user }: { user: CorrespondentFragment }) {
  const query = useMessages(user.id);
  const conversation = query.data?.viewer?.conversation;
  const messages = conversation?.messages.edges.map(({ node }) => node) ?? [];
  const unsent = useUnsent(user.id, messages);
  const isTyping = useIsTyping(user.id, messages.find((it) => it.sender?.id === user.id)?.id);

  const composer = useRef<ComposerHandle>(null);
  function edit(message: Unsent) {
    discard(message);
    composer.current?.append(message.fields.body);
  }

  return (
    <>
      <header>
        <Link className="icon-button" to="/messages" aria-label={t.back}>
          <ArrowLeft />
        </Link>
        <h2>
          <UserLink user={user} avatarSize={32} />
        </h2>
        <p className="muted small" role="status">
          {isTyping && t.typing}
        </p>
        <ConversationMenu user={user} lastMessageId={messages[0]?.id} />
      </header>
      <QueryState query={query}>
        {() => (
          <MessageLog
            user={user}
            messages={messages}
            hasUnread={Boolean(conversation?.unreadCount)}
            unsent={unsent}
            onEdit={user.viewerCanMessage ? edit : undefined}
          >
            {conversation && (
              <LoadMore
                label={t.earlier}
                pageInfo={conversation.messages.pageInfo}
                fetchMore={laterPages(query)}
              />
            )}
          </MessageLog>
        )}
      </QueryState>
      {user.viewerCanMessage ? (
        <Composer ref={composer} recipientId={user.id} />
      ) : (
        <WhyNotToWrite user={user} />
      )}
      <StrandedDrafts />
    </>
  );
}

function WhyNotToWrite({ user }: { user: CorrespondentFragment }) {
  const viewer = useSignedInViewer();
  function cause() {
    if (!viewer.isActive) return t.confirmFirst;
    if (viewer.user.suspension) return t.youAreSuspended;
    return user.viewerIsBlocking ? t.youBlocked : t.cannotWrite;
  }
  return <p className="notice">{cause()}</p>;
}
