import { useSubscription } from "@apollo/client/react";
import {
  ChartColumn,
  FileText,
  Funnel,
  Image,
  Inbox,
  Megaphone,
  ScrollText,
  Settings,
  UsersRound,
  Webhook,
} from "lucide-react";
import { Suspense, type MouseEvent } from "react";
import { NavLink, Outlet } from "react-router";

import { hasRole, useViewer } from "../session/session.ts";
import { Loading } from "../ui/QueryState.tsx";
import { CaseCountDocument } from "./staff.generated.ts";
import { t } from "./strings.ts";

const SECTIONS = [
  { path: "members", Icon: UsersRound, role: "MODERATOR" },
  { path: "posts", Icon: FileText, role: "ADMINISTRATOR" },
  { path: "images", Icon: Image, role: "MODERATOR" },
  { path: "words", Icon: Funnel, role: "ADMINISTRATOR" },
  { path: "log", Icon: ScrollText, role: "MODERATOR" },
  { path: "statistics", Icon: ChartColumn, role: "ADMINISTRATOR" },
  { path: "announce", Icon: Megaphone, role: "ADMINISTRATOR" },
  { path: "webhooks", Icon: Webhook, role: "ADMINISTRATOR" },
  { path: "settings", Icon: Settings, role: "ADMINISTRATOR" },
] as const;

/** By the second click of a double click, the first may have put another row's button under the pointer. */
function ignoreRepeatedClick(event: MouseEvent) {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("button")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

export function StaffLayout() {
  const viewer = useViewer();
  const caseCount = useSubscription(CaseCountDocument).data?.reviewQueueChanged.caseCount ?? 0;

  return (
    <div className="with-sections staff" onClickCapture={ignoreRepeatedClick}>
      <nav className="pills" aria-label={t.staff}>
        <NavLink to="/staff" end>
          <Inbox /> {t.sections.queue} {caseCount > 0 && <span className="count">{caseCount}</span>}
        </NavLink>
        {SECTIONS.filter(({ role }) => hasRole(viewer, role)).map(({ path, Icon }) => (
          <NavLink key={path} to={`/staff/${path}`}>
            <Icon /> {t.sections[path]}
          </NavLink>
        ))}
      </nav>
      <Suspense fallback={<Loading />}>
        <Outlet />
      </Suspense>
    </div>
  );
}
