import { useQuery } from "@apollo/client/react";
import { UserRoundX } from "lucide-react";
import { Link, Navigate, useParams } from "react-router";

import { errorCode } from "../api/errors.ts";
import { StrandedDrafts } from "../editor/StrandedDrafts.tsx";
import { paths } from "../paths.ts";
import { useSignedInViewer } from "../session/session.ts";
import { Empty, QueryState } from "../ui/QueryState.tsx";
import { Conversation } from "./Conversation.tsx";
import { CorrespondentByNameDocument, CorrespondentDocument } from "./messages.generated.ts";
import { t } from "./strings.ts";

/** Its address has the member's id, since a name can change and pass to someone else. */
export function ConversationPane() {
  const { userId = "" } = useParams();
  const viewer = useSignedInViewer();
  const query = useQuery(CorrespondentDocument, { variables: { userId } });
  const isMalformed = errorCode(query.error) === "BAD_USER_INPUT";
  return (
    <section className="conversation">
      <QueryState query={isMalformed ? { ...query, data: { node: null } } : query}>
        {({ node: user }) => {
          if (user?.__typename !== "User") return <Nobody title={t.memberGone} />;
          if (user.id === viewer.user.id) return <Nobody title={t.notToYourself} />;
          return <Conversation key={user.id} user={user} />;
        }}
      </QueryState>
    </section>
  );
}

/** Leads on to the conversation with whoever has a name now. */
export function ConversationByName() {
  const { username = "" } = useParams();
  const query = useQuery(CorrespondentByNameDocument, {
    variables: { username },
    fetchPolicy: "network-only",
  });
  return (
    <section className="conversation">
      <QueryState query={query}>
        {({ user }) =>
          user ? (
            <Navigate to={paths.conversation(user)} replace />
          ) : (
            <Nobody title={t.noSuchMember} />
          )
        }
      </QueryState>
    </section>
  );
}

function Nobody({ title }: { title: string }) {
  return (
    <>
      <Empty icon={UserRoundX} title={title}>
        <Link to="/messages">{t.back}</Link>
      </Empty>
      <StrandedDrafts />
    </>
  );
}
