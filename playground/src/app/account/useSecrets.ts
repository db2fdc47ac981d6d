import { useEffect, useState } from "react";
import { useLocation, useNavigate } from "react-router";

/**
 * Takes the parameters out of the address, where a secret must not stay, nor in the tab's history.
 * A second link in the same tab may load nothing, so use `arrival` as a key to start afresh.
 */
export function useSecrets(part: "hash" | "search") {
  const location = useLocation();
  const navigate = useNavigate();
  const [kept, setKept] = useState({ location, arrival: 0 });
  // The skip link's `#main` is no parameter.
  const isExposed = location[part].includes("=");
  if (isExposed && location !== kept.location) setKept({ location, arrival: kept.arrival + 1 });

  useEffect(() => {
    // A mailed link's query holds no secret, only the page to go on to.
    const search = part === "hash" ? location.search : "";
    if (isExposed) void navigate(location.pathname + search, { replace: true });
  }, [isExposed, location, navigate, part]);

  return { secrets: new URLSearchParams(kept.location[part].slice(1)), arrival: kept.arrival };
}
