import { memo, useLayoutEffect, useRef } from "react";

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
  return (
    <div
      ref={ref}
      className={className}
      onClick={showHeldImage}
      // eslint-disable-next-line no-restricted-syntax
      dangerouslySetInnerHTML={{ __html: holdRemoteImages(html) }}
    />
  );
});

function makeAccessible(element: HTMLElement) {
  // These scroll sideways, which a keyboard can do only if they take the focus.
  for (const block of element.querySelectorAll<HTMLElement>("pre, table")) block.tabIndex = 0;
  // A screen reader would spell out the address.
  for (const image of element.querySelectorAll("img:not([alt])")) image.setAttribute("alt", "");
}
