import { skipToken, useSubscription } from "@apollo/client/react";
import { Rss } from "lucide-react";
import { Link } from "react-router";

import { useListQuery } from "../api/useListQuery.ts";
import { paths } from "../paths.ts";
import { NewItemsButton } from "../questions/NewItemsButton.tsx";
import { PagedList } from "../ui/PagedList.tsx";
import { Empty } from "../ui/QueryState.tsx";
import { TagLinks } from "../ui/TagLinks.tsx";
import { Time } from "../ui/Time.tsx";
import { UserLink } from "../ui/UserLink.tsx";
import {
  NewTimelineItemCountDocument,
  TimelineDocument,
  type TimelineEntryFragment,
} from "./home.generated.ts";
import { t } from "./strings.ts";

export function Timeline() {
  const query = useListQuery(TimelineDocument, {});
  const timeline = query.data?.viewer?.timeline;
  const { data: live } = useSubscription(
    NewTimelineItemCountDocument,
    timeline ? { variables: { since: timeline.pageInfo.startCursor || null } } : skipToken,
  );

  const empty = (
    <Empty icon={Rss} title={t.emptyTimeline}>
      <p>{t.timelineHelp}</p>
      <Link className="button" to="/tags">
        {t.browseTags}
      </Link>
    </Empty>
  );

  return (
    <>
      <NewItemsButton
        count={live?.newTimelineItemCount}
        label={t.newItems}
        refetch={query.refetch}
      />
      <PagedList query={query} pick={(data) => data.viewer?.timeline} empty={empty}>
        {(edges) => (
          <ul className="list">
            {edges.map(({ node }) => (
              <Entry key={node.id} entry={node} />
            ))}
          </ul>
        )}
      </PagedList>
    </>
  );
}

function Entry({ entry }: { entry: TimelineEntryFragment }) {
  const { verb, actors, actorCount, post, followed } = entry;
  const isUpvotedAnswer = verb === "UPVOTED" && post?.__typename === "Answer";
  return (
    <li id={entry.id} className="timeline-entry">
      <p className="byline">
        <UserLink user={actors[0] ?? null} />
        <span>
          {actorCount > 1 && t.andOthers(actorCount - 1)}
          {isUpvotedAnswer ? t.upvotedAnswer : t.verbs[verb]} · <Time at={entry.createdAt} />
        </span>
      </p>
      {post?.__typename === "Question" && (
        <>
          <Title to={paths.question(post.id)} text={post.title} />
          <p className="excerpt">{post.excerpt}</p>
        </>
      )}
      {post?.__typename === "Answer" && (
        <Title to={paths.inThread(post.question.id, post.id)} text={post.question.title} />
      )}
      {followed?.__typename === "Question" && (
        <Title to={paths.question(followed.id)} text={followed.title} />
      )}
      {followed?.__typename === "Tag" && <TagLinks tags={[followed]} />}
      {followed?.__typename === "User" && <UserLink user={followed} avatarSize={30} />}
    </li>
  );
}

function Title({ to, text }: { to: string; text: string }) {
  return (
    <h2>
      <Link to={to}>{text}</Link>
    </h2>
  );
}
