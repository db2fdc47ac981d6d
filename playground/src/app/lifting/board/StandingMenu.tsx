import { Ban, List } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import type { UserLinkFragment } from "../../api/fragments.generated.ts";
import { paths } from "../../paths.ts";
import { Menu } from "../../ui/Menu.tsx";
import { describeLift } from "../lifts/describeLift.ts";
import type { LiftFragment } from "../lifts/lifts.generated.ts";
import { StrikeDialog } from "../lifts/striking.tsx";
import { useUnit } from "../units.ts";
import { t } from "./strings.ts";

/** What a moderator can do about a place on the leaderboard. */
export function StandingMenu({ user, lifts }: { user: UserLinkFragment; lifts: LiftFragment[] }) {
  const unit = useUnit();
  const [doubted, setDoubted] = useState<LiftFragment>();
  return (
    <>
      <Menu label={t.moderate(user.displayName)}>
        {lifts.map((lift) => (
          <button key={lift.id} onClick={() => setDoubted(lift)}>
            <Ban /> {t.strike(describeLift(lift, unit))}
          </button>
        ))}
        <Link to={paths.lifts(user.username)}>
          <List /> {t.allLifts}
        </Link>
      </Menu>
      {doubted && <StrikeDialog lift={doubted} onClose={() => setDoubted(undefined)} />}
    </>
  );
}
