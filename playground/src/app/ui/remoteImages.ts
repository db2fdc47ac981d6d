// An image on another host would show that host each reader's address, so it waits for a click.

import type { MouseEvent } from "react";

import { t } from "./strings.ts";

/** Puts a button in the place of each such image. */
export function holdRemoteImages(html: string) {
  if (!html.includes("<img")) return html;
  // This document loads nothing.
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const image of body.querySelectorAll("img")) {
    const source = image.getAttribute("src") ?? "";
    const url = URL.canParse(source, location.href) ? new URL(source, location.href) : null;
    // Over plain HTTP, the page's policy allows only the site's own.
    if (url?.protocol !== "https:" || url.origin === location.origin) continue;
    const button = body.ownerDocument.createElement("button");
    Object.assign(button, { type: "button", className: "button small" });
    Object.assign(button.dataset, { image: url.href, alt: image.alt });
    button.textContent = t.showImageFrom(url.host);
    image.replaceWith(button);
  }
  return body.innerHTML;
}

export function showHeldImage(event: MouseEvent) {
  const button = event.target;
  if (!(button instanceof HTMLButtonElement) || !button.dataset.image) return;
  // The image may stand in a link.
  event.preventDefault();
  const { image: src, alt } = button.dataset;
  const image = Object.assign(new Image(), {
    referrerPolicy: "no-referrer",
    tabIndex: -1,
    alt,
    src,
  });
  button.replaceWith(image);
  image.focus();
}
