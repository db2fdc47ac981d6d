import { hasRole, type Viewer } from "../session/session.ts";

/** Whether the viewer may act as staff on what is this member's. Only an administrator may on their own. */
export const mayModerate = (viewer: Viewer | null, member: { id: string } | null) =>
  hasRole(viewer, member?.id === viewer?.user.id ? "ADMINISTRATOR" : "MODERATOR");
