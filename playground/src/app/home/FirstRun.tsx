import { Sprout } from "lucide-react";
import { Link } from "react-router";

import { PLAYGROUND_PATH } from "../../basePath.ts";
import { hasRole, useViewer } from "../session/session.ts";
import { Empty } from "../ui/QueryState.tsx";
import { t } from "./strings.ts";

/** What an empty site shows. */
export function FirstRun() {
  const viewer = useViewer();
  const makeAdmin = viewer
    ? `wenda user set-role ${viewer.user.username} admin`
    : "wenda user create NAME --role admin";
  return (
    <div className="card first-run">
      <Empty icon={Sprout} title={t.emptySite}>
        <Link className="button" to="/ask">
          {t.askFirst}
        </Link>
      </Empty>
      <h2>{t.ifYouRunIt}</h2>
      <ol>
        {!hasRole(viewer, "ADMINISTRATOR") && (
          <li>
            {t.makeAdmin} <code>{makeAdmin}</code>
          </li>
        )}
        <li>
          <Link to="/staff/settings">{t.nameSite}</Link>
        </li>
        <li>
          {t.seed} <code>wenda seed --questions 50</code>
          {t.import} <code>wenda import stackexchange SITE.7z</code>
        </li>
        <li>
          <a href={PLAYGROUND_PATH}>{t.tryApi}</a>
        </li>
      </ol>
    </div>
  );
}
