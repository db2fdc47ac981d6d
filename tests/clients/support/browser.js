// The Chromium or Firefox on PATH, and pages that note whatever goes wrong in them.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

import { launchFirefox, prepareFirefoxContext } from "./firefox.js";

const BROWSER = process.env.WENDA_TEST_BROWSER || "chromium";
if (!["chromium", "firefox"].includes(BROWSER)) {
  throw new Error("WENDA_TEST_BROWSER must be chromium or firefox.");
}
export const isFirefox = BROWSER === "firefox";

/** Options for a test that needs something that Playwright cannot do in stock Firefox. */
export const notInFirefox = (reason) => ({ skip: isFirefox && `in Firefox, ${reason}` });

function findProgram(...names) {
  const path = process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
  if (!path) throw new Error(`The browser tests need ${names[0]} on PATH.`);
  return path;
}

export function launchChromium() {
  const executablePath = findProgram("chromium", "chromium-browser");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** The one that WENDA_TEST_BROWSER names. */
export function launchBrowser() {
  return isFirefox ? launchFirefox(findProgram("firefox-esr", "firefox")) : launchChromium();
}

export async function newContext(browser, options) {
  const context = await browser.newContext(options);
  if (isFirefox) await prepareFirefoxContext(context);
  return context;
}

export async function openWatchedPage(browser, url, { otherOrigins, locale = "en-US" } = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, locale });
  const problems = await watchPage(page, url, otherOrigins);
  await page.goto(url);
  return { page, problems };
}

/** Resolves to a list that gathers console errors, CSP violations and requests to other origins. */
export async function watchPage(page, url, otherOrigins = []) {
  const expected = [new URL(url).origin, ...otherOrigins];
  const problems = [];
  const checkOrigin = (target) => {
    const isExpected = expected.includes(new URL(target.replace(/^ws/, "http")).origin);
    if (!isExpected && !target.startsWith("data:")) problems.push(`request to ${target}`);
  };
  page.on("request", (request) => checkOrigin(request.url()));
  page.on("websocket", (socket) => checkOrigin(socket.url()));
  page.on("pageerror", (error) => problems.push(`uncaught: ${error.message}`));
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(`console: ${message.text()}`);
  });
  await page.addInitScript(() => {
    globalThis.addEventListener("securitypolicyviolation", (event) => {
      console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`);
    });
  });
  return problems;
}
