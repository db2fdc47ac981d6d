import { useMutation, useQuery } from "@apollo/client/react";
import { useEffect, useEffectEvent, useState } from "react";

import { accepted, errorCode } from "../api/errors.ts";
import { useEvents } from "../api/useEvents.ts";
import { useViewer } from "../session/session.ts";
import { mayModerate } from "../staff/mayModerate.ts";
import { ActionButton } from "../ui/ActionButton.tsx";
import { NotFound, Page } from "../ui/Page.tsx";
import { Loading, QueryState } from "../ui/QueryState.tsx";
import { ServerHtml } from "../ui/ServerHtml.tsx";
import { Time } from "../ui/Time.tsx";
import { toastError } from "../ui/toast.ts";
import { UserLink } from "../ui/UserLink.tsx";
import {
  OutOfSightDocument,
  RestoreDeletedPostDocument,
  ShowWithheldPostDocument,
  VerdictsDocument,
  type OutOfSightQuery,
} from "./posts.generated.ts";
import { t } from "./strings.ts";

interface Props {
  postId: string;
  /** Called once the post is in sight again. */
  onBack: () => Promise<unknown>;
}

/** A held, hidden or deleted post, for its author and the staff. To others it does not exist. */
export default function OutOfSight(props: Props) {
  const query = useQuery(OutOfSightDocument, {
    variables: { postId: props.postId },
    fetchPolicy: "network-only",
  });
  // Its author learns of a moderator's verdict by a notification.
  useEvents(VerdictsDocument, {
    query,
    after: query.data?.viewer?.eventCursor,
    onEvent({ notification }) {
      const kind = notification?.kind;
      if (kind === "POST_APPROVED" || kind === "POST_HIDDEN") query.refetch().catch(toastError);
    },
  });
  if (errorCode(query.error) === "BAD_USER_INPUT") return <NotFound />;
  return (
    <QueryState query={query}>
      {({ postRecord }) => {
        if (!postRecord) return <NotFound />;
        if (postRecord.state === "VISIBLE") return <BackInSight onBack={props.onBack} />;
        return <Record {...props} record={postRecord} explanation={t.states[postRecord.state]} />;
      }}
    </QueryState>
  );
}

/** `onBack` replaces this with the post, unless the address was not that of such a post. */
function BackInSight({ onBack }: Pick<Props, "onBack">) {
  const [hasLooked, setHasLooked] = useState(false);
  const look = useEffectEvent(() => onBack().then(() => setHasLooked(true), toastError));
  useEffect(() => void look(), []);
  return hasLooked ? <NotFound /> : <Loading />;
}

interface RecordProps extends Props {
  record: NonNullable<OutOfSightQuery["postRecord"]>;
  explanation: string;
}

function Record({ postId, onBack, record, explanation }: RecordProps) {
  const { state, reason, author } = record;
  const viewer = useViewer();
  const mayRestore = state === "DELETED" && author?.id === viewer?.user.id;
  const mayShow = (state === "HELD" || state === "HIDDEN") && mayModerate(viewer, author);
  const [mutate] = useMutation(mayRestore ? RestoreDeletedPostDocument : ShowWithheldPostDocument);

  async function bringBack() {
    accepted((await mutate({ variables: { postId } })).data?.result);
    await onBack();
  }

  return (
    <Page title={record.title ?? t.outOfSight}>
      <div className="notice warning row spread">
        <p>
          {explanation} {reason && t.reason(reason)}
        </p>
        {(mayRestore || mayShow) && (
          <ActionButton className="button small" action={bringBack}>
            {state === "HELD" ? t.approve : t.restore}
          </ActionButton>
        )}
      </div>
      <article className="card stack">
        <p className="byline">
          <UserLink user={author} /> <Time at={record.createdAt} />
        </p>
        <ServerHtml html={record.bodyHtml} />
      </article>
    </Page>
  );
}
