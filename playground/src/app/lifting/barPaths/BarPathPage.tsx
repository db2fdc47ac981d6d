import { skipToken, useQuery, useSubscription } from "@apollo/client/react";
import { SquareDashed } from "lucide-react";
import { useState } from "react";
import { useParams } from "react-router";

import { formatDateTime } from "../../i18n/format.ts";
import { NotFound, Page } from "../../ui/Page.tsx";
import { QueryState } from "../../ui/QueryState.tsx";
import { t as lifting } from "../strings.ts";
import { Analysis } from "./Analysis.tsx";
import {
  BarPathChangedDocument,
  BarPathDocument,
  type BarPathFragment,
} from "./barPaths.generated.ts";
import { DeleteBarPathButton } from "./DeleteBarPathButton.tsx";
import { PlateForm } from "./PlateForm.tsx";
import { t } from "./strings.ts";

import "./barPaths.css";

export function BarPathPage() {
  const { id = "" } = useParams();
  const query = useQuery(BarPathDocument, { variables: { id }, refetchOn: false });
  // It starts with the present state, also after a break, and the cache passes each one on.
  // It waits for the query, whose reply would overwrite a later state.
  useSubscription(
    BarPathChangedDocument,
    query.loading ? skipToken : { variables: { id }, ignoreResults: true },
  );
  return (
    <QueryState query={query}>
      {({ barPath }) => (barPath ? <BarPath key={id} barPath={barPath} /> : <NotFound />)}
    </QueryState>
  );
}

function BarPath({ barPath }: { barPath: BarPathFragment }) {
  const { id, state, seconds, hasVideo, createdAt, frame, plate } = barPath;
  const [isRedrawing, setIsRedrawing] = useState(false);
  const canDraw = hasVideo && frame !== null;
  const hasEnded = state === "DONE" || state === "FAILED";
  const actions = (
    <>
      {canDraw && hasEnded && (
        <button
          className="button"
          aria-pressed={isRedrawing}
          onClick={() => setIsRedrawing(!isRedrawing)}
        >
          <SquareDashed /> {t.drawAgain}
        </button>
      )}
      <DeleteBarPathButton barPath={barPath} />
    </>
  );
  return (
    <Page
      title={lifting.sections.barPaths}
      intro={`${t.seconds(seconds, 1)} · ${formatDateTime(createdAt)}`}
      actions={actions}
    >
      {canDraw && (state === "UPLOADED" || isRedrawing) ? (
        <PlateForm barPathId={id} frame={frame} last={plate} onSent={() => setIsRedrawing(false)} />
      ) : (
        <Analysis barPath={barPath} />
      )}
    </Page>
  );
}
