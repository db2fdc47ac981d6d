// The web app in a browser: a site, and people who each have a browser context of their own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before } from "node:test";

import { AxeBuilder } from "@axe-core/playwright";

import { register, request } from "./api.js";
import { launchBrowser, newContext, watchPage } from "./browser.js";
import { EVENT_DEADLINE } from "./settings.js";
import { Site } from "./site.js";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 740 };

// The browsers log these themselves, for a 404, for a page that is left early, and while the server is away.
const NETWORK_NOISE = [
  /^console: (Failed to load resource|WebSocket connection to)/,
  /^uncaught: Firefox can’t establish a connection to the server at ws:/,
  /^uncaught: The connection to ws:\S+ was interrupted while the page was loading/,
  /^uncaught: download failed \(font-family: .* status=2152398850 /,
  /^uncaught: Loading module from .* disallowed MIME type \(“”\)/,
];

export class WebApp {
  /** Call this in a `describe`. The site runs for as long as that does. */
  static forSuite(settings = {}) {
    const app = new WebApp();
    before(() => app.start(settings));
    after(() => app.close());
    return app;
  }

  /** The same on PostgreSQL and Redis. Returns an app for each node. They share a browser. */
  static twoNodesForSuite() {
    const [first, second] = [new WebApp(), new WebApp()];
    before(async () => {
      await first.#serve(await Site.onPostgresAndRedis());
      const url = await first.site.startNode();
      Object.assign(second, first, { url, origin: new URL(url).origin });
    });
    after(() => first.close());
    return [first, second];
  }

  async start(settings) {
    await this.#serve(await Site.onSqlite(settings));
  }

  async #serve(site) {
    this.site = site;
    [this.url, this.browser] = await Promise.all([this.site.startNode(), launchBrowser()]);
    this.origin = new URL(this.url).origin;
  }

  async close() {
    await this.browser?.close();
    await this.site?.close();
  }

  /** Stops the server, runs `meanwhile`, and starts it again at the same address. */
  async restart(meanwhile) {
    await this.site.stopNodes();
    try {
      await meanwhile?.();
    } finally {
      await this.site.startNode(new URL(this.url).host);
    }
  }

  /** Resolves to `{ id, username, email, password, token }`. `role` is "moderator" or "admin". */
  async member(role) {
    const member = await register(this.url);
    if (role) await this.site.run("user", "set-role", member.username, role);
    const { viewer } = await request(this.url, "{ viewer { user { id } } }", member);
    return { ...member, id: viewer.user.id };
  }

  /**
   * Opens a path in a new context, signed in `as` a member if one is given. The test `t` fails if
   * the page throws, logs an error, breaks the CSP or calls another origin.
   */
  async open(t, path, { as, otherOrigins, ...options } = {}) {
    const context = await newContext(this.browser, {
      baseURL: this.origin,
      viewport: DESKTOP,
      locale: "en-US",
      ...options,
    });
    context.setDefaultTimeout(EVENT_DEADLINE.timeout);
    if (as) await context.addCookies([{ name: "wenda_session", value: as.token, url: this.origin }]);
    const page = await context.newPage();
    const problems = await watchPage(page, this.origin, otherOrigins);
    t.after(async () => {
      await context.close();
      assert.deepEqual(
        problems.filter((problem) => !NETWORK_NOISE.some((noise) => noise.test(problem))),
        [],
      );
    });
    await page.goto(path);
    return page;
  }
}

/** Waits until the page has a heading and nothing on it is loading. */
export async function settled(page) {
  await page.locator("main:has(h1):not(:has(.loading))").waitFor();
}

/**
 * Fails on a serious or critical axe finding, or if the page is wider than its window. With
 * WENDA_TEST_SCREENSHOTS set to a folder, it also saves the page there as `name`.png.
 */
export async function checkPage(page, name) {
  await settled(page);
  const folder = process.env.WENDA_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });

  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}: ${id}: ${html}`));
  assert.deepEqual(findings, []);

  const overflow = await page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth);
  assert.ok(overflow <= 0, `${name} is ${overflow} pixels too wide`);
}
