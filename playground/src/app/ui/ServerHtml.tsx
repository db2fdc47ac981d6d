import { memo, type MouseEvent, useLayoutEffect, useRef } from "react";
import { useNavigate } from "react-router";

import { basePath } from "../../basePath.ts";
import { holdRemoteImages, showHeldImage } from "./remoteImages.ts";

interface Props {
  /** Only what the server has sanitised: `bodyHtml`, `snippet` or `markdownPreview`. */
  html: string;
  className?: string;
}

/** The one place where text becomes markup. */
export const ServerHtml = memo(function ServerHtml({ html, className = "prose" }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (ref.current) makeAccessible(ref.current);
  }, [html]);
  const navigate = useNavigate();
  function onClick(event: MouseEvent<HTMLElement>) {
    showHeldImage(event);
    const link = (event.target as Element).closest("a");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || opensElsewhere || event.defaultPrevented) return;
    if (link.matches('[href^="#fn"]')) {
      event.preventDefault();
      showFootnote(event.currentTarget, link.hash);
    } else if (link.matches(".mention")) {
      event.preventDefault();
      void navigate(link.pathname.slice(basePath.length));
    }
  }
  return (
    <div
      ref={ref}
      className={className}
      onClick={onClick}
      // eslint-disable-next-line no-restricted-syntax
      dangerouslySetInnerHTML={{ __html: holdRemoteImages(html) }}
    />
  );
});

/** Leaves the address alone, since its fragment names the linked post. */
function showFootnote(post: HTMLElement, hash: string) {
  const target = post.querySelector<HTMLElement>(`#${CSS.escape(hash.slice(1))}`);
  target?.scrollIntoView({ block: "center" });
  (target?.querySelector<HTMLElement>(".footnote-backref") ?? target)?.focus();
}

function makeAccessible(element: HTMLElement) {
  // These scroll sideways, which a keyboard can do only if they take the focus.
  for (const block of element.querySelectorAll<HTMLElement>("pre, table")) block.tabIndex = 0;
  // A screen reader would spell out the address.
  for (const image of element.querySelectorAll("img:not([alt])")) image.setAttribute("alt", "");
}
