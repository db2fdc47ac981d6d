/** The path of the site's public URL, like "/forum", or "". The server writes it into the page. */
export const basePath = document.documentElement.dataset.basePath ?? "";

export const API_PATH = `${basePath}/graphql`;
export const SOCKET_URL = location.origin.replace(/^http/, "ws") + API_PATH;
export const PLAYGROUND_PATH = `${basePath}/playground`;
