import { Suspense, useState, type RefObject } from "react";

import { resumeDraft } from "../editor/draftStore.ts";
import { usePlaceOnPage } from "../editor/useDraft.ts";
import { draftKey, useViewer } from "../session/session.ts";
import { onDemand } from "../ui/onDemand.tsx";
import { Loading } from "../ui/QueryState.tsx";
import type { Entity } from "./threadCache.ts";
import type { Post } from "./types.ts";

const EditForm = onDemand(async () => (await import("./EditForm.tsx")).default);

/** `editor` stands in for the post's text while it is edited. The focus then goes to `element`. */
export function useEditing(
  post: Post,
  parent: Entity | null,
  element: RefObject<HTMLElement | null>,
) {
  const place = draftKey(useViewer(), `edit:${post.id}`);
  // An edit that was left unsaved is open again, but does not take the focus.
  const [state, setState] = useState<"closed" | "opened" | "resumed">(() =>
    post.viewerCanEdit && resumeDraft(place) ? "resumed" : "closed",
  );
  const isEditing = state !== "closed";
  usePlaceOnPage(place, isEditing);

  function close() {
    setState("closed");
    element.current?.focus();
  }

  const editor = isEditing ? (
    <Suspense fallback={<Loading />}>
      <EditForm post={post} parent={parent} autoFocus={state === "opened"} onClose={close} />
    </Suspense>
  ) : null;
  return { editor, startEditing: () => setState("opened") };
}
