// Changes to a textarea, made as if they were typed.

import type { KeyboardEvent } from "react";

/** An input method's Enter picks a word. Safari tells that only by the key code. */
export function isComposing(event: KeyboardEvent) {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return event.nativeEvent.isComposing || event.keyCode === 229;
}

/** Types over a range. Unlike any newer API, `execCommand` can be undone. */
export function typeOver(area: HTMLTextAreaElement, start: number, end: number, text: string) {
  area.focus();
  area.setSelectionRange(start, end);
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  document.execCommand("insertText", false, text);
}

/** Puts marks around the selection, which stays selected. */
export function wrapSelection(area: HTMLTextAreaElement, before: string, after = before) {
  const { selectionStart: start, selectionEnd: end, value } = area;
  typeOver(area, start, end, before + value.slice(start, end) + after);
  area.setSelectionRange(start + before.length, end + before.length);
}

export function markAsCode(area: HTMLTextAreaElement) {
  const isBlock = area.value.slice(area.selectionStart, area.selectionEnd).includes("\n");
  wrapSelection(area, isBlock ? "\n```\n" : "`");
}

/** Starts each selected line with a mark. */
export function prefixLines(area: HTMLTextAreaElement, mark: string) {
  const { selectionStart, selectionEnd: end, value } = area;
  const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  typeOver(area, start, end, value.slice(start, end).replace(/^/gm, mark));
}
