import { Check, Pin } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { formatCompact } from "../i18n/format.ts";
import { paths } from "../paths.ts";
import { TagLinks } from "../ui/TagLinks.tsx";
import { Time } from "../ui/Time.tsx";
import { UserLink } from "../ui/UserLink.tsx";
import type { QuestionSummaryFragment } from "./questionList.generated.ts";
import { t } from "./strings.ts";

import "./questionList.css";

export function QuestionList({ edges }: { edges: { node: QuestionSummaryFragment }[] }) {
  return (
    <ul className="list">
      {edges.map(({ node }) => (
        <QuestionRow key={node.id} question={node} />
      ))}
    </ul>
  );
}

interface RowProps {
  question: QuestionSummaryFragment;
  /** Shown in place of the excerpt. */
  children?: ReactNode;
}

/** An item of a `<ul className="list">`. */
export function QuestionRow({ question, children }: RowProps) {
  const { score, answerCount, acceptedAnswer } = question;
  const progress = acceptedAnswer ? "solved" : answerCount > 0 ? "answered" : "";
  return (
    <li id={question.id} className="question-row">
      <h2>
        {question.isPinned && <Pin role="img" aria-label={t.pinned} />}
        <Link to={paths.question(question.id)}>{question.title}</Link>{" "}
        {question.isDuplicate && <span className="badge">{t.duplicate}</span>}
      </h2>
      <div className="excerpt">{children ?? question.excerpt}</div>
      <div className="tallies">
        <p>
          <b>{formatCompact(score)}</b> {t.votes(score)}
        </p>
        <p className={progress}>
          <b>
            {acceptedAnswer && <Check role="img" aria-label={t.solved} />}
            {formatCompact(answerCount)}
          </b>{" "}
          {t.answers(answerCount)}
        </p>
      </div>
      <div className="row spread">
        <TagLinks tags={question.tags} />
        <p className="byline">
          <UserLink user={question.author} avatarSize={18} /> <Time at={question.createdAt} />
        </p>
      </div>
    </li>
  );
}
