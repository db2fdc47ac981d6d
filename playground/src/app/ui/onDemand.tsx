// Code that is fetched when it is first needed, which may be while the server is away.

import { lazy, useCallback, useEffect, useState, type ComponentType } from "react";

import { API_PATH } from "../../basePath.ts";
import { isOfflineVar } from "../api/socket.ts";
import { t as errors } from "../api/strings.ts";
import { Failure } from "./QueryState.tsx";
import { t } from "./strings.ts";

type Load<Props> = () => Promise<ComponentType<Props>>;

/** In place of React's `lazy`, which fails for good. */
export const onDemand = <Props extends object>(load: Load<Props>) =>
  lazy(async () => ({ default: await loadComponent(load) }));

/** If the code cannot be had, resolves to a component that says so, and tries again later. */
export async function loadComponent<Props extends object>(
  load: Load<Props>,
): Promise<ComponentType<Props>> {
  // A browser remembers a failed import until the page is reloaded, so none is tried in vain.
  if (isOfflineVar() && !(await isReachable())) return whenServerReturns(load);
  return load().catch(() => NeedsReload);
}

/** The socket alone does not tell, since a proxy may refuse it and pass all else. */
async function isReachable() {
  const reply = await fetch(API_PATH, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ query: "{ __typename }" }),
  }).catch(() => null);
  return reply !== null && reply.status < 500;
}

function whenServerReturns<Props extends object>(load: Load<Props>): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;
  return function Waiting(props) {
    const [Loaded, setLoaded] = useState(() => loaded);
    const retry = useCallback(async () => {
      if (!loaded && (await isReachable())) loaded = await load().catch(() => NeedsReload);
      setLoaded(() => loaded);
    }, []);
    useEffect(() => void retry(), [retry]);
    return Loaded ? (
      <Loaded {...props} />
    ) : (
      <Failure explanation={errors.unreachable} refetch={retry} />
    );
  };
}

/** Reloading without a server would leave the browser's own error page. */
async function reloadIfReachable() {
  if (await isReachable()) location.reload();
}

/** The connection broke unnoticed, or an upgrade has replaced the site's files. */
function NeedsReload() {
  return <Failure explanation={t.codeMissing} refetch={reloadIfReachable} />;
}
