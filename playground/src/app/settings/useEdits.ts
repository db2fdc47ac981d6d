import { useState } from "react";

/**
 * For a form over values that can also change elsewhere, such as in another tab. A field that the
 * member has not changed follows `saved`, and is not sent.
 */
export function useEdits<Values extends object>(saved: Values) {
  const [edits, setEdits] = useState<Partial<Values>>({});

  function edit<Name extends keyof Values>(name: Name, value: Values[Name]) {
    setEdits((edits) => ({
      ...without(edits, name),
      ...(value !== saved[name] && { [name]: value }),
    }));
  }

  /** What the member changes while `send` runs is kept for the next save. */
  async function save(send: (edits: Partial<Values>) => Promise<unknown>) {
    await send(edits);
    const names = Object.keys(edits) as (keyof Values)[];
    setEdits((now) => without(now, ...names.filter((name) => now[name] === edits[name])));
  }

  return { values: { ...saved, ...edits }, edit, save };
}

function without<Values>(edits: Partial<Values>, ...names: (keyof Values)[]) {
  const kept = Object.entries(edits).filter(([name]) => !names.includes(name as keyof Values));
  return Object.fromEntries(kept) as Partial<Values>;
}
