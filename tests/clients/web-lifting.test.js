// The lifting module's pages.

import assert from "node:assert/strict";
import { truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";

import { isFirefox, notInFirefox } from "./support/browser.js";
import { checkBothWidths, follow, news, press, problem, submit } from "./support/forms.js";
import { ANALYSIS_DEADLINE, folderFor, LIFTING_ON, makeClip } from "./support/lifting.js";
import { actsAt, button, heading, link } from "./support/web-posts.js";
import { PHONE, settled, WebApp } from "./support/web.js";

describe("a site with lifting off", () => {
  const app = WebApp.forSuite();

  test("shows no trace of it", async (t) => {
    const page = await app.open(t, "about:blank", { as: await app.member("admin") });
    const [sent, scripts] = [[], []];
    page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(payload)));
    page.on("request", (request) => {
      if (request.postData()) sent.push(request.postData());
      if (request.resourceType() === "script") scripts.push(request.url());
    });
    for (const path of ["/", "/lifting/calculators", "/lifting"]) {
      await page.goto(path);
      await settled(page);
      assert.equal(await link(page, "Lifting").count(), 0);
      assert.equal(await heading(page, "Page not found").count(), path === "/" ? 0 : 1);
    }

    assert.ok(sent.length > 0 && scripts.length > 0);
    assert.doesNotMatch(sent.join(), /lift|strength|barPath|wilks|oneRepMax/i);
    for (const url of new Set(scripts)) {
      assert.ok(!(await (await fetch(url)).text()).includes("trackBarPath"), url);
    }
  });
});

describe("the lifting pages", () => {
  const app = WebApp.forSuite(LIFTING_ON);
  const { act } = actsAt(() => app.url);
  const record = (member, kind, weight, sex = "MALE") =>
    act(member, "recordLift", { kind, weight, bodyweight: 90, sex });
  const rows = (page) => page.locator("main tbody tr");
  const rowOf = (page, { username }) => rows(page).filter({ hasText: username });
  const lift = (page, hasText) => page.getByRole("listitem").filter({ hasText });

  test("weights that were typed are converted with the unit", async (t) => {
    const member = await app.member();
    const page = await app.open(t, "/lifting", { as: member });
    await follow(page, "My lifts");
    await page.getByLabel("Category").selectOption("Men");
    await page.getByLabel("Bodyweight (kg)").fill("80");
    await press(page, "lb");
    assert.equal(await page.getByLabel("Bodyweight (lb)").inputValue(), "176.37");
    await submit(page, { "Weight (lb)": "100" }, "Record lift");
    await lift(page, "Squat 100 lb").waitFor();

    await press(page, "kg");
    await lift(page, "Squat 45.36 kg").getByText("80 kg").waitFor();
    assert.equal(await page.getByLabel("Bodyweight (kg)").inputValue(), "80");
    assert.equal(await page.getByLabel("Weight (kg)", { exact: true }).inputValue(), "");
    // The other tests count the leaderboard's rows.
    await act(member, "deleteAccount", { password: member.password, posts: "PURGE" });
  });

  test("a member records lifts, finds their rank, and deletes one", async (t) => {
    const [member, rival] = [await app.member(), await app.member()];
    for (const kind of ["SQUAT", "BENCH_PRESS", "DEADLIFT"]) await record(rival, kind, 150);
    const page = await app.open(t, "/", { as: member });
    await follow(page, "Lifting");
    await rowOf(page, rival).getByText("450 kg").waitFor();

    await follow(page, "My lifts");
    await page.getByText("your bodyweight with them").waitFor();
    await page.getByLabel("Category").selectOption("Women");
    await submit(page, { "Weight (kg)": "900", "Bodyweight (kg)": "60" }, "Record lift");
    await problem(page, "0.5 to 700 kg");
    for (const [kind, weight] of Object.entries({
      Squat: 140,
      "Bench press": 82.5,
      Deadlift: 170,
    })) {
      await page.getByLabel("Lift", { exact: true }).selectOption(kind);
      await submit(page, { "Weight (kg)": String(weight) }, "Record lift");
      await lift(page, `${kind} ${weight} kg`).waitFor();
    }
    await checkBothWidths(page, "lifting-lifts");

    await page.goBack();
    await page.getByText("You are number 2, with 392.5 kg.").waitFor();
    await rowOf(page, member).getByText("Bench press 82.5 kg").waitFor();
    await checkBothWidths(page, "lifting-board");
    await follow(page, "Women");
    await page.getByText("You are number 1, with 392.5 kg.").waitFor();
    assert.equal(await rows(page).count(), 1);
    await press(page, "lb");
    await page.getByText("You are number 1, with 865.31 lb.").waitFor();
    await follow(page, "Wilks");
    await page.getByText(/You are number 1, with 437\.\d\d\./).waitFor();

    await page.goto("/lifting/lifts");
    assert.equal(await page.getByLabel("Weight (lb)", { exact: true }).inputValue(), "");
    await press(page, "Delete Squat 308.65 lb");
    await press(page.getByRole("dialog"), "Delete");
    await lift(page, "Squat").waitFor({ state: "detached" });
    await follow(page, "Leaderboard");
    await rowOf(page, rival).waitFor();
    assert.equal(await rowOf(page, member).count(), 0);
  });

  test("a moderator strikes a lift, and lets it stand again", async (t) => {
    const boaster = await app.member();
    await record(boaster, "SQUAT", 100);
    await record(boaster, "SQUAT", 600);
    const page = await app.open(t, "/lifting?by=SQUAT", { as: await app.member("moderator") });
    await press(page, `Moderate the lifts of ${boaster.username}`);
    await press(page, "Strike: Squat 600 kg");
    await submit(page.getByRole("dialog"), { Reason: "Above the world record" }, "Strike");
    await rowOf(page, boaster).getByRole("cell", { name: "100 kg" }).waitFor();
    await checkBothWidths(page, "lifting-board-staff");

    const own = await app.open(t, "/lifting/lifts", { as: boaster });
    await lift(own, "600 kg").getByText("Above the world record").waitFor();
    const visitor = await app.open(t, `/lifting/members/${boaster.username}`);
    await lift(visitor, "100 kg").waitFor();
    assert.equal(await lift(visitor, "600 kg").count(), 0);
    assert.equal(await button(visitor, "Strike").count(), 0);

    await press(page, `Moderate the lifts of ${boaster.username}`);
    await follow(page, "All their lifts");
    await lift(page, "Above the world record").waitFor();
    await checkBothWidths(page, "lifting-member");
    await press(page, "Let it stand");
    await news(page, "The lift stands again.");
    await page.goBack();
    await rowOf(page, boaster).getByRole("cell", { name: "600 kg" }).waitFor();

    await page.goto("/staff/log");
    await lift(page, "Struck a lift").getByText("Squat, 600 kg: Above the world record").waitFor();
    await lift(page, "Let a lift stand again").waitFor();
  });

  test("the leaderboard pages, and gives a rank from beyond the page", async (t) => {
    const lifters = await Promise.all(Array.from({ length: 21 }, () => app.member()));
    for (const [index, lifter] of lifters.entries()) await record(lifter, "DEADLIFT", 300 - index);
    const page = await app.open(t, "/lifting?by=DEADLIFT", { as: lifters[20] });
    await page.getByText("You are number 21, with 280 kg.").waitFor();
    assert.equal(await rows(page).count(), 20);
    await press(page, "Show more");
    await rowOf(page, lifters[20]).waitFor();
    assert.equal(await rowOf(page, lifters[0]).count(), 1);
  });

  test("a visitor uses the calculators, and is told what is impossible", async (t) => {
    const page = await app.open(t, "/lifting/calculators");
    await submit(page, { "Weight (kg)": "100", Repetitions: "5" }, "Estimate");
    await news(page, "116.67 kg");
    await news(page, "112.5 kg");
    assert.equal(await rows(page).count(), 12);
    await page.getByLabel("Category").selectOption("Women");
    await submit(page, { "Total (kg)": "342.5", "Bodyweight (kg)": "56.35" }, "Calculate");
    await news(page, "401.02");
    await checkBothWidths(page, "lifting-calculators");

    await submit(page, { Repetitions: "31" }, "Estimate");
    await problem(page, "A set has 1 to 30 repetitions.");
    assert.equal(await rows(page).count(), 0);

    await press(page, "lb");
    await submit(page, { "Weight (lb)": "300", Repetitions: "3" }, "Estimate");
    await news(page, "330 lb");
    await page.getByLabel("Category").selectOption("Women");
    await submit(page, { "Total (lb)": "755.083", "Bodyweight (lb)": "124.23" }, "Calculate");
    await news(page, "401.02");
  });

  async function upload(page, path) {
    await page.getByLabel("Video", { exact: true }).setInputFiles(path);
    await press(page, "Upload");
  }

  /** Where one of the clip's pixels is on the screen. */
  async function onScreen(page, x, y) {
    const canvas = page.getByRole("img", { name: "The video's first frame" });
    await canvas.scrollIntoViewIfNeeded();
    const frame = await canvas.locator("image").boundingBox();
    return { x: frame.x + (x * frame.width) / 240, y: frame.y + (y * frame.height) / 320 };
  }

  async function assertBox(page, box) {
    for (const [label, expected] of Object.entries(box)) {
      const actual = await page.getByLabel(label, { exact: true }).inputValue();
      assert.ok(Math.abs(actual - expected) <= 1, `${label} is ${actual}`);
    }
  }

  test("a video becomes a bar path, after a first box that fails", async (t) => {
    // Firefox has no such permissions.
    const permissions = isFirefox ? [] : ["clipboard-read", "clipboard-write"];
    const page = await app.open(t, "/lifting/bar-paths", { as: await app.member(), permissions });
    await upload(page, await makeClip(t));
    await submit(page, { Left: "0", Top: "0", Width: "8", Height: "30" }, "Track the bar");
    await problem(page, "at least 16 pixels a side");
    await submit(page, { Width: "30" }, "Track the bar");
    await page.getByText("There is nothing to follow in that box.").waitFor(ANALYSIS_DEADLINE);

    await press(page, "Draw again");
    const [from, to] = [await onScreen(page, 154, 114), await onScreen(page, 86, 46)];
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 4 });
    await page.mouse.up();
    await page.mouse.move(0, 0);
    await assertBox(page, { Left: 86, Top: 46, Width: 68, Height: 68 });
    await checkBothWidths(page, "lifting-box");
    await press(page, "Track the bar");
    await heading(page, "2 repetitions").waitFor(ANALYSIS_DEADLINE);
    assert.equal(await rows(page).count(), 2);
    await checkBothWidths(page, "lifting-bar-path");

    await press(page, "Copy Markdown");
    await button(page, "Copied").waitFor();
    const picture = await page.getByAltText("The path of the bar").getAttribute("src");
    assert.equal(
      await page.evaluate("navigator.clipboard.readText()"),
      `![The path of the bar](${picture})`,
    );

    await follow(page, "Bar path");
    await page.getByRole("link", { name: "Done" }).waitFor();
    await checkBothWidths(page, "lifting-bar-paths");
    await page.getByRole("link", { name: "Done" }).click();
    await press(page, "Delete");
    await press(page.getByRole("dialog"), "Delete");
    await page.getByText("Your bar paths will be listed here").waitFor();
  });

  const withTouch = notInFirefox("Playwright cannot touch the screen");
  test("on a phone, unfit files are refused and a finger draws the box", withTouch, async (t) => {
    const options = { as: await app.member(), viewport: PHONE, hasTouch: true };
    const page = await app.open(t, "/lifting/bar-paths", options);
    let uploads = 0;
    page.on("request", (request) => (uploads += request.url().endsWith("/lifting/videos")));
    const [text, huge] = ["text.mp4", "huge.mp4"];
    const folder = await folderFor(t);
    for (const name of [text, huge]) await writeFile(join(folder, name), "Not a video");
    await truncate(join(folder, huge), 200 * 1024 * 1024 + 1);
    await upload(page, join(folder, huge));
    await problem(page, "over 200 MiB");
    await upload(page, join(folder, text));
    await problem(page, "The video cannot be read.");
    assert.equal(uploads, 1);

    await upload(page, await makeClip(t));
    const [from, to] = [await onScreen(page, 86, 46), await onScreen(page, 154, 114)];
    const device = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      device.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", from);
    await touch("touchMove", to);
    await touch("touchEnd");
    await page.waitForFunction(`document.querySelector("[name=width]").value > 60`);
    await assertBox(page, { Left: 86, Top: 46, Width: 68, Height: 68 });
  });
});
