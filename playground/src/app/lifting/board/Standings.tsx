import { Link } from "react-router";

import { paths } from "../../paths.ts";
import { hasRole, useViewer } from "../../session/session.ts";
import { mayModerate } from "../../staff/mayModerate.ts";
import { UserLink } from "../../ui/UserLink.tsx";
import { describeLift } from "../lifts/describeLift.ts";
import { t as lifts } from "../lifts/strings.ts";
import { formatWeight, useUnit } from "../units.ts";
import type { StrengthStandingFragment } from "./board.generated.ts";
import { StandingMenu } from "./StandingMenu.tsx";
import { t } from "./strings.ts";

import "../../leaderboard/leaderboard.css";

interface Props {
  edges: { cursor: string; node: StrengthStandingFragment }[];
  /** Of the column of values. */
  heading: string;
  format: (value: number) => string;
}

export function Standings({ edges, heading, format }: Props) {
  const viewer = useViewer();
  const isStaff = hasRole(viewer, "MODERATOR");
  return (
    <div className="table-scroll">
      <table className="table leaders strength">
        <thead>
          <tr>
            <th>{t.rank}</th>
            <th>{t.member}</th>
            <th className="number">{heading}</th>
            {isStaff && (
              <th className="actions">
                <span className="visually-hidden">{t.actions}</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {edges.map(({ cursor, node: { rank, value, user, countedLifts } }) => (
            <tr key={cursor} aria-current={user !== null && user.id === viewer?.user.id}>
              <td>
                <span className={rank <= 3 ? "badge warning" : "badge"}>{rank}</span>
              </td>
              <td>
                <UserLink user={user} />
                {user && <CountedLifts username={user.username} counted={countedLifts} />}
              </td>
              <td className="number">{format(value)}</td>
              {isStaff && (
                <td className="actions">
                  {user && mayModerate(viewer, user) && (
                    <StandingMenu user={user} lifts={countedLifts} />
                  )}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function CountedLifts(props: {
  username: string;
  counted: StrengthStandingFragment["countedLifts"];
}) {
  const { username, counted } = props;
  const unit = useUnit();
  const heaviest = Math.max(...counted.map((lift) => lift.bodyweight));
  return (
    <Link className="byline" to={paths.lifts(username)}>
      {counted.length > 1 &&
        counted.map((lift) => <span key={lift.id}>{describeLift(lift, unit)}</span>)}
      {counted.length > 0 && <span>{lifts.atBodyweight(formatWeight(heaviest, unit))}</span>}
    </Link>
  );
}
