import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import {
  useEffect,
  useRef,
  type ChangeEvent,
  type ClipboardEvent,
  type DragEvent,
  type RefObject,
  type SyntheticEvent,
} from "react";
import { firstValueFrom, fromEvent } from "rxjs";

import { uploadImage } from "../api/upload.ts";
import { toastError } from "../ui/toast.ts";
import { t } from "./strings.ts";
import type { Draft } from "./useDraft.ts";

const PLACEHOLDERS = /\[[^[\]\n]*\]\(#upload-\d+\)/g;

/** The placeholders of the images that this page is uploading. */
const pendingVar = makeVar<string[]>([]);
let lastNumber = 0;

/**
 * Uploads images into a draft's textarea. A placeholder keeps each one's place, so the member can
 * type on. `status` says why the text cannot be sent yet.
 */
export function useImageUploads(areaRef: RefObject<HTMLTextAreaElement | null>, draft: Draft) {
  const status = statusOf(draft.fields.body, useReactiveVar(pendingVar));
  const wordIsFinished = useInputMethod(areaRef);

  // This keeps the form from being sent without them.
  useEffect(() => areaRef.current?.setCustomValidity(status ?? ""), [areaRef, status]);

  function addPlaceholder(area: HTMLTextAreaElement) {
    const placeholder = `[${t.uploading}](#upload-${Date.now()}${++lastNumber})`;
    pendingVar([...pendingVar(), placeholder]);
    const caret = area.selectionEnd;
    const lineBreak = caret > 0 && area.value[caret - 1] !== "\n" ? "\n" : "";
    area.setRangeText(`${lineBreak}${placeholder}\n`, caret, caret, "end");
    draft.change({ body: area.value });
    return placeholder;
  }

  function replace(text: string, replacement: string) {
    const area = areaRef.current;
    const start = area?.value.indexOf(text) ?? -1;
    // React would set the whole value, which moves the caret to the end.
    if (start >= 0) area?.setRangeText(replacement, start, start + text.length, "preserve");
    draft.changeBody((body) => body.replace(text, () => replacement));
  }

  async function fill(placeholder: string, file: File) {
    try {
      const { url } = await uploadImage(file);
      await wordIsFinished.current;
      replace(placeholder, `![${t.imageAlt}](${url})`);
    } catch (error) {
      toastError(error);
      // This is how `fetch` fails, on a reload too, when no toast is seen. The placeholder then tells.
      if (error instanceof TypeError) return;
      await wordIsFinished.current;
      replace(`${placeholder}\n`, "");
      replace(placeholder, "");
    } finally {
      pendingVar(pendingVar().filter((other) => other !== placeholder));
    }
  }

  async function upload(files: File[]) {
    const area = areaRef.current;
    if (!area) return;
    const uploads = files.map((file) => [addPlaceholder(area), file] as const);
    for (const [placeholder, file] of uploads) await fill(placeholder, file);
  }

  function takeImages(event: SyntheticEvent, transfer: DataTransfer) {
    const images = [...transfer.files].filter(({ type }) => type.startsWith("image/"));
    // Office programs copy text together with a picture of it.
    if (images.length === 0 || transfer.types.includes("text/rtf")) return;
    event.preventDefault();
    void upload(images);
  }

  return {
    status,
    areaProps: {
      onPaste: (event: ClipboardEvent) => takeImages(event, event.clipboardData),
      onDrop: (event: DragEvent) => takeImages(event, event.dataTransfer),
    },
    /** For a file input. */
    onPick: ({ target }: ChangeEvent<HTMLInputElement>) => {
      void upload([...(target.files ?? [])]);
      target.value = "";
    },
  };
}

function statusOf(body: string, pending: string[]) {
  const placeholders = body.match(PLACEHOLDERS);
  if (!placeholders) return null;
  return placeholders.every((it) => pending.includes(it)) ? t.uploading : t.uploadBrokenOff;
}

/** Changing the text while an input method composes a word would break that word off. */
function useInputMethod(areaRef: RefObject<HTMLTextAreaElement | null>) {
  const wordIsFinished = useRef<Promise<unknown>>(null);
  useEffect(() => {
    const area = areaRef.current;
    if (!area) return;
    const subscription = fromEvent(area, "compositionstart").subscribe(() => {
      wordIsFinished.current = firstValueFrom(fromEvent(area, "compositionend"));
    });
    return () => subscription.unsubscribe();
  }, [areaRef]);
  return wordIsFinished;
}
