import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { mutate } from "./support/api.js";
import { checkBothWidths, press } from "./support/forms.js";
import { WebApp } from "./support/web.js";

const ELSEWHERE = "https://images.example";

describe("an image on another host", () => {
  const app = WebApp.forSuite();

  test("is fetched only when the reader asks for it", async (t) => {
    const { question } = await mutate(app.url, (await app.member()).token, {
      field: "askQuestion",
      input: { title: "Which glass is this?", body: `[![A tulip](${ELSEWHERE}/glass.svg)](${ELSEWHERE}/page)` },
      selection: "question { id }",
    });
    const page = await app.open(t, "/", { otherOrigins: [ELSEWHERE] });
    const referrers = [];
    // The browser answers for that host, so no request leaves it.
    await page.route(`${ELSEWHERE}/**`, (route) => {
      referrers.push(route.request().headers().referer ?? "");
      const body = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>';
      return route.fulfill({ contentType: "image/svg+xml", body });
    });
    await page.goto(`/questions/${question.id}`);
    await page.getByRole("button", { name: "Show the image" }).waitFor();
    await checkBothWidths(page, "remote-image");
    assert.deepEqual(referrers, []);

    await press(page, "Show the image from images.example");
    await page.getByAltText("A tulip").evaluate((image) => image.decode());
    assert.deepEqual(referrers, [""]);
    assert.ok(page.url().startsWith(app.origin));
  });
});
