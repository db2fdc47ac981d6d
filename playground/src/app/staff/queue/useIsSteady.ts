import { useEffect, useState } from "react";

const STEADY_AFTER_MS = 800;

/** False for a moment after a case has appeared or moved, when a click was meant for another. */
export function useIsSteady(position: number) {
  const [steadyAt, setSteadyAt] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setSteadyAt(position), STEADY_AFTER_MS);
    return () => clearTimeout(timer);
  }, [position]);
  return steadyAt === position;
}
