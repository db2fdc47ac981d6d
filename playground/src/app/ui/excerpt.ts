const LENGTH = 400;

/** The start of a `bodyHtml`, as plain text. The parser runs no script and loads no image. */
export function excerptOf(html: string) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const image of body.querySelectorAll("img"))
    image.replaceWith(image.alt && `[${image.alt}]`);
  for (const ending of body.querySelectorAll("br, p, pre")) ending.after(" ");
  return body.textContent.trim().slice(0, LENGTH);
}
