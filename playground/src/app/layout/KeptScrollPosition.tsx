// The router restores a position once, when a page that has to be fetched is still empty. This
// goes on doing so as the page fills, until the reader moves.

import { useLayoutEffect } from "react";
import { useLocation } from "react-router";

import { currentHistoryKey, historyEntry, type ScrollPosition } from "../historyEntries.ts";

const ITEMS = "#main :is(article, li)[id]";
const READERS_ACTS = ["wheel", "pointerdown", "keydown"];

/** Goes after `<ScrollRestoration>`, so that it has the last word. */
export function KeptScrollPosition() {
  const { key } = useLocation();

  useLayoutEffect(() => {
    const entry = historyEntry(key);
    const leaving = new AbortController();
    const { signal } = leaving;
    entry.isRevisited = entry.position !== undefined;
    const isHeld = entry.position && hold(entry.position, signal);

    function save() {
      // The history moves on a moment before the page does.
      if (!isHeld?.() && currentHistoryKey() === key) entry.position = measure();
    }
    if (scrollY > 0) save();
    addEventListener("scroll", save, { signal, passive: true });
    return () => leaving.abort();
  }, [key]);

  return null;
}

function measure(): ScrollPosition {
  const item = [...document.querySelectorAll(ITEMS)].findLast((it) => topOf(it) <= 0);
  return { y: scrollY, item: item && { id: item.id, top: topOf(item) } };
}

/** Returns a function that tells whether the position is still being held. */
function hold({ y, item }: ScrollPosition, signal: AbortSignal) {
  const pageHeight = () => document.documentElement.scrollHeight;
  let isHeld = true;
  let last = { y: 0, height: 0 };

  function restore() {
    const element = item && document.getElementById(item.id);
    scrollTo({ top: element ? scrollY + topOf(element) - item.top : y });
    last = { y: scrollY, height: pageHeight() };
  }
  const resizes = new ResizeObserver(restore);

  function release() {
    isHeld = false;
    resizes.disconnect();
  }
  // Dragging the scroll bar sends no other event.
  function releaseIfMoved() {
    if (Math.abs(scrollY - last.y) > 1 && pageHeight() === last.height) release();
  }

  restore();
  resizes.observe(document.body);
  signal.addEventListener("abort", release);
  for (const act of READERS_ACTS) addEventListener(act, release, { signal, passive: true });
  addEventListener("scroll", releaseIfMoved, { signal, passive: true });
  return () => isHeld;
}

const topOf = (element: Element) => element.getBoundingClientRect().top;
