import { useQuery } from "@apollo/client/react";
import { Mail } from "lucide-react";
import { NavLink } from "react-router";

import { placeEdge } from "../api/edges.ts";
import { laterPages, useEvents } from "../api/useEvents.ts";
import { paths } from "../paths.ts";
import { excerptOf } from "../ui/excerpt.ts";
import { PagedList } from "../ui/PagedList.tsx";
import { Empty } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";
import { Avatar } from "../ui/UserLink.tsx";
import {
  ConversationEventsDocument,
  ConversationsDocument,
  type ConversationSummaryFragment,
} from "./messages.generated.ts";
import { t } from "./strings.ts";

export function ConversationList() {
  const query = useConversations();
  return (
    <PagedList
      query={{ ...query, fetchMore: laterPages(query) }}
      pick={({ viewer }) => viewer?.conversations}
      empty={<Empty icon={Mail} title={t.noConversations} />}
    >
      {(edges) => edges.map(({ node }) => <Summary key={node.id} conversation={node} />)}
    </PagedList>
  );
}

function useConversations() {
  const query = useQuery(ConversationsDocument, { refetchOn: false });
  useEvents(ConversationEventsDocument, {
    query,
    after: query.data?.viewer?.eventCursor,
    onEvent({ conversation }) {
      // The event does not name a conversation that is gone.
      if (!conversation) return void query.refetch();
      query.client.cache.updateQuery({ query: ConversationsDocument }, (data) => {
        if (!data?.viewer) return;
        const { conversations } = data.viewer;
        const edges = placeEdge(
          conversations,
          { __typename: "ConversationEdge", node: conversation },
          ({ lastMessage }) => lastMessage?.createdAt ?? "",
        );
        return { viewer: { ...data.viewer, conversations: { ...conversations, edges } } };
      });
    },
  });
  return query;
}

function Summary({ conversation }: { conversation: ConversationSummaryFragment }) {
  const { user, lastMessage, unreadCount } = conversation;
  if (!user || !lastMessage) return null;
  const text = excerptOf(lastMessage.bodyHtml);
  return (
    <NavLink className="conversation-summary" to={paths.conversation(user)} caseSensitive>
      <Avatar user={user} size={40} />
      <strong>{user.displayName}</strong>
      <Time at={lastMessage.createdAt} />
      <p>{lastMessage.sender?.id === user.id ? text : t.youWrote(text)}</p>
      {unreadCount > 0 && (
        <span className="count" role="img" aria-label={t.unread(unreadCount)}>
          {unreadCount}
        </span>
      )}
    </NavLink>
  );
}
