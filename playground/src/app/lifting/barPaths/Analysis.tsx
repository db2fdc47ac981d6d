import { CopyButton } from "../../ui/CopyButton.tsx";
import type { BarPathFragment } from "./barPaths.generated.ts";
import { t } from "./strings.ts";

/** How far the analysis has come, and what it found. */
export function Analysis({ barPath }: { barPath: BarPathFragment }) {
  const { state, percent, frame, picture, repetitions } = barPath;
  const isBusy = state === "QUEUED" || state === "RUNNING";
  // This is shown for a new upload only when there is nothing left to draw on.
  const failure = state === "UPLOADED" ? "VIDEO_GONE" : barPath.failure;
  const still = picture ?? frame;
  return (
    <>
      {failure && (
        <p className={picture ? "notice warning" : "notice danger"} role="alert">
          {t.failures[failure]}
        </p>
      )}
      <div className="card stack">
        <div role="status">
          {isBusy && <h2>{t.states[state]}</h2>}
          {(state === "DONE" || repetitions.length > 0) && (
            <h2>{t.repetitions(repetitions.length)}</h2>
          )}
          <p className="muted small">{isBusy ? t.mayLeave : picture && t.legend}</p>
        </div>
        {isBusy && (
          <progress
            aria-label={t.progress}
            max={100}
            value={state === "RUNNING" ? percent : undefined}
          />
        )}
        {still && (
          <img
            className="still"
            src={still.url}
            width={still.width}
            height={still.height}
            alt={picture ? t.pictureAlt : t.firstFrame}
          />
        )}
        {repetitions.length > 0 && <Repetitions repetitions={repetitions} />}
      </div>
      {picture && <Sharing markdown={`![${t.pictureAlt}](${picture.url})`} />}
    </>
  );
}

function Repetitions({ repetitions }: Pick<BarPathFragment, "repetitions">) {
  return (
    <div className="table-scroll">
      <table className="table dense">
        <thead>
          <tr>
            <th>{t.repetition}</th>
            <th className="number">{t.start}</th>
            <th className="number">{t.duration}</th>
          </tr>
        </thead>
        <tbody>
          {repetitions.map(({ start, end }, index) => (
            <tr key={start.seconds}>
              <td>{index + 1}</td>
              <td className="number">{t.seconds(start.seconds, 2)}</td>
              <td className="number">{t.seconds(end.seconds - start.seconds, 2)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Sharing({ markdown }: { markdown: string }) {
  return (
    <div className="card stack">
      <div className="row spread">
        <div>
          <h2>{t.share}</h2>
          <p className="muted small">{t.shareHint}</p>
        </div>
        <CopyButton text={markdown} label={t.copyMarkdown} />
      </div>
      <code className="copyable markdown">{markdown}</code>
    </div>
  );
}
