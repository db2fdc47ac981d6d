import { useSyncExternalStore } from "react";

import { live, stopListening } from "./live.ts";

export function LivePanel() {
  const { name, status, events } = useSyncExternalStore(live.subscribe, live.get);
  if (name === undefined) return null;
  return (
    <section className="panel" aria-label="Live events">
      <header>
        <span role="status" className={status}>
          <strong>{name}</strong> is {status}
        </span>
        {status !== "stopped" && <button onClick={stopListening}>Stop</button>}
      </header>
      {events.length === 0 && <p>No events yet.</p>}
      <ol aria-live="polite">
        {events.map(({ number, body }) => (
          <li key={number} value={number}>
            <pre>{JSON.stringify(body, null, 2)}</pre>
          </li>
        ))}
      </ol>
    </section>
  );
}
