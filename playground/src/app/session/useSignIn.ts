import { useLocation, useNavigate } from "react-router";

import { paths } from "../paths.ts";
import { onThisSite, useViewer } from "./session.ts";

/** Where signing in should lead: this page, or on an account page the one that asked for it. */
export function useReturnPath() {
  const { pathname, search, hash } = useLocation();
  if (!pathname.startsWith("/account/")) return pathname + search + hash;
  return onThisSite(new URLSearchParams(search).get("next"));
}

/** The same for a mailed link, which leads to the home page unless it names another. */
export function useMailedReturnPath() {
  const path = useReturnPath();
  return path === "/" ? null : path;
}

/** Wraps what only members can do. A visitor who tries it is taken to sign in. */
export function useMembersOnly() {
  const viewer = useViewer();
  const navigate = useNavigate();
  const returnPath = useReturnPath();
  return (action: () => unknown) => () => {
    if (viewer) action();
    else void navigate(paths.signIn(returnPath));
  };
}
