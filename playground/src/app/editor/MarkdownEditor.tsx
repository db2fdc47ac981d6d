import { Bold, Code, Eye, Image, Italic, Link, List, Quote } from "lucide-react";
import { useRef, useState, type KeyboardEvent } from "react";

import { IMAGE_TYPES } from "../api/upload.ts";
import { Labelled } from "../ui/Form.tsx";
import { Preview } from "./Preview.tsx";
import { t } from "./strings.ts";
import { markAsCode, prefixLines, wrapSelection } from "./typing.ts";
import type { Draft } from "./useDraft.ts";
import { useImageUploads } from "./useImageUploads.ts";
import { useMentions } from "./useMentions.tsx";

import "./editor.css";

type Area = HTMLTextAreaElement;

const TOOLS = [
  { label: t.bold, Icon: Bold, apply: (area: Area) => wrapSelection(area, "**") },
  { label: t.italic, Icon: Italic, apply: (area: Area) => wrapSelection(area, "*") },
  { label: t.link, Icon: Link, apply: (area: Area) => wrapSelection(area, "[", "](https://)") },
  { label: t.code, Icon: Code, apply: markAsCode },
  { label: t.quote, Icon: Quote, apply: (area: Area) => prefixLines(area, "> ") },
  { label: t.list, Icon: List, apply: (area: Area) => prefixLines(area, "- ") },
];

interface Props {
  name: string;
  label: string;
  hideLabel?: boolean;
  draft: Draft;
  /** For a comment: a few lines, with no toolbar. */
  isCompact?: boolean;
  autoFocus?: boolean;
}

export function MarkdownEditor({ draft, isCompact, autoFocus, ...labelling }: Props) {
  const area = useRef<Area>(null);
  const filePicker = useRef<HTMLInputElement>(null);
  const [showsPreview, setShowsPreview] = useState(false);
  const mentions = useMentions();
  const uploads = useImageUploads(area, draft);

  function onKeyDown(event: KeyboardEvent<Area>) {
    const isSend = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (isSend) event.currentTarget.form?.requestSubmit();
    else mentions.areaProps.onKeyDown(event);
  }

  const toolbar = (
    <div className="editor-tools">
      {TOOLS.map(({ label, Icon, apply }) => (
        <button
          key={label}
          type="button"
          className="icon-button"
          title={label}
          onClick={() => area.current && apply(area.current)}
        >
          <Icon />
        </button>
      ))}
      <button
        type="button"
        className="icon-button"
        title={t.addImage}
        onClick={() => filePicker.current?.click()}
      >
        <Image />
      </button>
      <input
        ref={filePicker}
        type="file"
        accept={IMAGE_TYPES}
        multiple
        hidden
        onChange={uploads.onPick}
      />
      <button
        type="button"
        className="button quiet small"
        aria-pressed={showsPreview}
        onClick={() => setShowsPreview(!showsPreview)}
      >
        <Eye /> {t.preview}
      </button>
    </div>
  );

  const hint = <span role="status">{uploads.status ?? (!isCompact && t.bodyHint)}</span>;
  return (
    <Labelled {...labelling} hint={hint}>
      {(control) => (
        <div className={isCompact ? "editor compact" : "editor"}>
          <div className="editor-text">
            <textarea
              {...control}
              {...mentions.areaProps}
              {...uploads.areaProps}
              ref={area}
              value={draft.fields.body}
              required
              autoFocus={autoFocus}
              onChange={(event) => draft.change({ body: event.target.value })}
              onKeyDown={onKeyDown}
            />
            {mentions.list}
          </div>
          {!isCompact && toolbar}
          {showsPreview && <Preview body={draft.fields.body} />}
        </div>
      )}
    </Labelled>
  );
}
