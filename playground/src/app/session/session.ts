// Who is signed in, and to which site.

import { makeVar } from "@apollo/client";
import { createContext, use } from "react";

import { basePath } from "../../basePath.ts";
import type { Role } from "../api/schema.generated.ts";
import { deviceStorage, tabStorage } from "../storage.ts";
import type { SessionQuery } from "./session.generated.ts";

export type Viewer = NonNullable<SessionQuery["viewer"]>;

export const SessionContext = createContext<SessionQuery | null>(null);

export function useSession() {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a <SessionProvider>.");
  return session;
}

/** Null for a visitor. */
export const useViewer = () => useSession().viewer;

/** For what stands inside `<RequireViewer>`. */
export function useSignedInViewer() {
  const viewer = useViewer();
  if (!viewer) throw new Error("useSignedInViewer needs a <RequireViewer>.");
  return viewer;
}

const RANKS: Record<Role, number> = { MEMBER: 0, MODERATOR: 1, ADMINISTRATOR: 2 };

export const hasRole = (viewer: Viewer | null, role: Role) =>
  viewer !== null && RANKS[viewer.user.role] >= RANKS[role];

export const outranks = (viewer: Viewer | null, user: { role: Role }) =>
  viewer !== null && RANKS[viewer.user.role] > RANKS[user.role];

/** `path` if it is on this site, and otherwise the home page. */
export function onThisSite(path: string | null) {
  const isValid = path && URL.canParse(path, location.origin);
  const url = isValid ? new URL(path, location.origin) : null;
  if (url?.origin !== location.origin || url.pathname.startsWith("//")) return "/";
  return url.pathname + url.search + url.hash;
}

/** Where a member's unsent text is kept. With no name, it is what all their keys start with. */
export const draftKey = (viewer: Viewer | null, name = "") => `draft:${viewer?.id ?? ""}:${name}`;

export const otherTabs = new BroadcastChannel(`wenda${basePath}:session`);

export const isEndingVar = makeVar(false);

/**
 * For signing out and deleting the account, which end the session before they reply. The page
 * stays until then. The member's drafts go too, since the computer may be a shared one.
 */
export async function endSession(viewer: Viewer, action: () => Promise<unknown>, message?: string) {
  isEndingVar(true);
  try {
    await action();
  } catch (error) {
    isEndingVar(false);
    throw error;
  }
  deviceStorage.removeAll(draftKey(viewer));
  restartSession("/", message);
}

/**
 * Call this after signing in or out. The cache and the socket belong to one member, and loading
 * the page afresh leaves nothing of either. `message` is shown once it has loaded.
 */
export function restartSession(path: string | null, message?: string) {
  tabStorage.set("message", message ?? null);
  otherTabs.postMessage("changed");
  history.replaceState(null, "", basePath + onThisSite(path));
  location.reload();
}
