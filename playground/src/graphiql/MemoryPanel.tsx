import { useSyncExternalStore } from "react";

import { memory } from "./memory.ts";

/** Shows all that the page adds to a request. */
export function MemoryPanel() {
  const { member, filledIn } = useSyncExternalStore(memory.subscribe, memory.get);
  const forgetToken = () => {
    memory.update({ member: undefined });
  };
  return (
    <section className="panel" aria-label="Added by this page">
      <header>
        {member ? (
          <>
            <span>
              Sending the token of <strong>{member.username ?? "the latest sign-in"}</strong>
            </span>
            <button onClick={forgetToken}>Forget</button>
          </>
        ) : (
          "Not signed in"
        )}
      </header>
      {Object.entries(filledIn).map(([name, value]) => (
        <p key={name}>
          Filled in <code>{`$${name}: "${value}"`}</code>
        </p>
      ))}
    </section>
  );
}
