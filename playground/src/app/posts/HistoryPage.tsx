import { useQuery } from "@apollo/client/react";
import { diffArrays } from "diff";
import { Link, useParams } from "react-router";

import { errorCode } from "../api/errors.ts";
import { useViewer } from "../session/session.ts";
import { mayModerate } from "../staff/mayModerate.ts";
import { LoadMore } from "../ui/LoadMore.tsx";
import { NotFound, Page } from "../ui/Page.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";
import { HideVersionButton } from "./HideVersionButton.tsx";
import { placeOf } from "./place.ts";
import { PostHistoryDocument, type VersionFragment } from "./posts.generated.ts";
import { t } from "./strings.ts";

import "./history.css";

const DIFF_TIMEOUT_MS = 200;
/** Chinese has no spaces to split at. */
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const words = (text: string) => Array.from(segmenter.segment(text), ({ segment }) => segment);
const spaced = (tags: string[]) => tags.map((name) => `${name} `);

/** A hidden version comes empty to those who may not read it. */
const isReadable = ({ isHidden, body }: VersionFragment) => !isHidden || body !== "";

export function HistoryPage() {
  const viewer = useViewer();
  const query = useQuery(PostHistoryDocument, { variables: { id: useParams().id ?? "" } });
  if (errorCode(query.error) === "BAD_USER_INPUT") return <NotFound />;
  return (
    <QueryState query={query}>
      {({ node }) => {
        const place = placeOf(node);
        if (!node || !place || !("revisions" in node)) return <NotFound />;
        const { edges, pageInfo } = node.revisions;
        const versions = edges.map((edge) => edge.node);
        const mayHide = mayModerate(viewer, node.author);
        return (
          <Page title={t.history} intro={<Link to={place.path}>{place.title}</Link>}>
            {versions.map((version, index) => (
              <Version
                key={version.id}
                version={version}
                previous={versions.slice(index + 1).find(({ isHidden }) => !isHidden)}
                mayHide={mayHide && index > 0}
              />
            ))}
            <LoadMore pageInfo={pageInfo} fetchMore={query.fetchMore} />
          </Page>
        );
      }}
    </QueryState>
  );
}

function Version(props: {
  version: VersionFragment;
  previous?: VersionFragment;
  mayHide: boolean;
}) {
  const { version, previous = version, mayHide } = props;
  return (
    <section className="card stack version">
      <div className="row spread">
        <h2>{version.number === 1 ? t.firstVersion : t.version(version.number)}</h2>
        <span className="muted small">
          <Time at={version.createdAt} />
        </span>
      </div>
      {version.isHidden && <p className="notice warning">{t.versionIsHidden}</p>}
      {isReadable(version) && <VersionText version={version} previous={previous} />}
      {mayHide && (
        <div className="row">
          <HideVersionButton version={version} />
        </div>
      )}
    </section>
  );
}

function VersionText({ version, previous }: Record<"version" | "previous", VersionFragment>) {
  return (
    <>
      {version.title && (
        <h3>
          <Changes from={words(previous.title ?? "")} to={words(version.title)} />
        </h3>
      )}
      <p className="plain-text">
        <Changes from={words(previous.body)} to={words(version.body)} />
      </p>
      {previous.tags.length + version.tags.length > 0 && (
        <p className="muted small">
          {t.tags} <Changes from={spaced(previous.tags)} to={spaced(version.tags)} />
        </p>
      )}
    </>
  );
}

function Changes({ from, to }: { from: string[]; to: string[] }) {
  const parts = diffArrays(from, to, { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return to.join("");
  return parts.map(({ added, removed, value }, index) => {
    const Mark = added ? "ins" : removed ? "del" : "span";
    return <Mark key={index}>{value.join("")}</Mark>;
  });
}
