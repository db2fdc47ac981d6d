// Stock Firefox, which Playwright drives through WebDriver BiDi.

// Later versions send a command that Firefox ESR 153 lacks.
import { firefox } from "playwright-for-firefox";

const BODY_HEADER = "x-test-body";

const PREFERENCES = {
  // With no names and no proxy, it can reach only the loopback addresses that the tests give it.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  // Playwright turns off updates and most of the telemetry. These would still try.
  "network.captive-portal-service.enabled": false,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "toolkit.telemetry.unified": false,
  // A test reads what a page copied, with no prompt.
  "dom.events.testing.asyncClipboard": true,
  // A mouse. Without a screen it would have no pointer at all.
  "ui.primaryPointerCapabilities": 6,
  "ui.allPointerCapabilities": 6,
};

export function launchFirefox(executablePath) {
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs: PREFERENCES });
}

/** Makes up for two things that Playwright does in Chromium, but not over BiDi. */
export async function prepareFirefoxContext(context) {
  await Promise.all([typeLikeAPerson(context), showRequestBodies(context)]);
}

/** The driver's `fill` assigns to `value`, which React does not take for typing. */
function typeLikeAPerson(context) {
  return context.addInitScript(() => {
    const insertText = (text) => void globalThis.document.execCommand("insertText", false, text);
    Object.defineProperty(globalThis, "__pw_bidiInsertText", { get: () => insertText, set() {} });
  });
}

/**
 * The driver leaves out the bodies of requests, which tests need to tell operations apart and
 * to pass them on. So the page repeats each in a header, and the request gets it from there.
 */
async function showRequestBodies(context) {
  await context.addInitScript((header) => {
    const { fetch, location } = globalThis;
    globalThis.fetch = (url, options) => {
      const isOwn = new URL(url, location.href).origin === location.origin;
      if (!isOwn || typeof options?.body !== "string") return fetch(url, options);
      const headers = new Headers(options.headers);
      headers.set(header, encodeURIComponent(options.body));
      return fetch(url, { ...options, headers });
    };
  }, BODY_HEADER);
  context.on("request", (request) => {
    const encoded = request.headers()[BODY_HEADER];
    if (!encoded) return;
    request.postData = () => decodeURIComponent(encoded);
    request.postDataBuffer = () => Buffer.from(request.postData());
  });
}
