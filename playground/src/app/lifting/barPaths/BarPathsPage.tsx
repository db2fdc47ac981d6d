import { useQuery } from "@apollo/client/react";
import { Video } from "lucide-react";
import { Link } from "react-router";

import { paths } from "../../paths.ts";
import { Page } from "../../ui/Page.tsx";
import { PagedList } from "../../ui/PagedList.tsx";
import { Empty } from "../../ui/QueryState.tsx";
import { Time } from "../../ui/Time.tsx";
import { t as lifting } from "../strings.ts";
import { BarPathsDocument, type BarPathCardFragment } from "./barPaths.generated.ts";
import { t } from "./strings.ts";
import { UploadForm } from "./UploadForm.tsx";

import "./barPaths.css";

const TONES = { UPLOADED: "warning", QUEUED: "", RUNNING: "", DONE: "accent", FAILED: "danger" };

export function BarPathsPage() {
  return (
    <Page title={lifting.sections.barPaths} intro={t.intro}>
      <UploadForm />
      <PagedList
        query={useQuery(BarPathsDocument, { refetchOn: false })}
        pick={({ barPaths }) => barPaths}
        empty={<Empty icon={Video} title={t.empty} />}
      >
        {(edges) => (
          <ul className="bar-paths">
            {edges.map(({ node }) => (
              <BarPathCard key={node.id} barPath={node} />
            ))}
          </ul>
        )}
      </PagedList>
    </Page>
  );
}

function BarPathCard({ barPath }: { barPath: BarPathCardFragment }) {
  const { id, state, seconds, hasVideo, createdAt, frame, picture } = barPath;
  const still = picture ?? frame;
  const hasExpired = state === "UPLOADED" && !hasVideo;
  return (
    <li>
      <Link className="card" to={paths.barPath(id)}>
        <div className="thumbnail">
          {still ? <img src={still.thumbnailUrl} alt="" loading="lazy" /> : <Video />}
        </div>
        <span className={`badge ${TONES[state]}`}>{hasExpired ? t.expired : t.states[state]}</span>
        <span className="muted small">
          {t.seconds(seconds, 1)} · <Time at={createdAt} />
        </span>
      </Link>
    </li>
  );
}
