import { EyeOff, Flag, History, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import { paths } from "../paths.ts";
import { useViewer } from "../session/session.ts";
import { useMembersOnly } from "../session/useSignIn.ts";
import { mayModerate } from "../staff/mayModerate.ts";
import { Menu } from "../ui/Menu.tsx";
import { ReportDialog } from "../ui/ReportDialog.tsx";
import { t as common } from "../ui/strings.ts";
import { BookmarkButton } from "./BookmarkButton.tsx";
import { DuplicateDialog, MarkButtons } from "./marks.tsx";
import { DeleteDialog, HideDialog } from "./removal.tsx";
import { t } from "./strings.ts";
import type { Entity } from "./threadCache.ts";
import type { Post } from "./types.ts";

interface Props {
  post: Post;
  parent: Entity | null;
  /** For an answer: who asked its question. */
  askerId?: string;
  onEdit: () => void;
}

export function PostMenu({ post, parent, askerId, onEdit }: Props) {
  const viewer = useViewer();
  const membersOnly = useMembersOnly();
  const [dialog, setDialog] = useState<"report" | "delete" | "hide" | "duplicate">();
  const onClose = () => setDialog(undefined);
  const isOwn = viewer !== null && viewer.user.id === post.author?.id;
  const isStaff = mayModerate(viewer, post.author);
  const question = post.__typename === "Question" ? post : null;
  const removal = { post, parent, askerId, onClose };

  return (
    <>
      <Menu label={t.more[post.__typename]}>
        {post.viewerCanEdit && (
          <button onClick={onEdit}>
            <Pencil /> {t.edit}
          </button>
        )}
        {post.__typename === "Comment" && <BookmarkButton post={post} />}
        <Link to={paths.history(post.id)}>
          <History /> {t.history}
        </Link>
        {!isOwn && (
          <button onClick={membersOnly(() => setDialog("report"))}>
            <Flag /> {common.report}
          </button>
        )}
        {post.viewerCanDelete && (
          <button onClick={() => setDialog("delete")}>
            <Trash2 /> {common.delete}
          </button>
        )}
        {isStaff && (
          <>
            <p className="menu-heading">{t.moderate}</p>
            {question && (
              <MarkButtons question={question} onDuplicate={() => setDialog("duplicate")} />
            )}
            <button onClick={() => setDialog("hide")}>
              <EyeOff /> {common.hide}
            </button>
          </>
        )}
      </Menu>
      {dialog === "report" && <ReportDialog subject={post} onClose={onClose} />}
      {dialog === "delete" && <DeleteDialog {...removal} />}
      {dialog === "hide" && <HideDialog {...removal} />}
      {dialog === "duplicate" && question && (
        <DuplicateDialog question={question} onClose={onClose} />
      )}
    </>
  );
}
