// The staff's pages.

import assert from "node:assert/strict";
import { before, describe, test } from "node:test";

import { ask, attempt, mistakes, request, upvote } from "./support/api.js";
import { actsAt, button, MARKUP } from "./support/web-posts.js";
import { checkPage, DESKTOP, PHONE, settled, WebApp } from "./support/web.js";

describe("the staff pages", () => {
  const app = WebApp.forSuite();
  let admin, moderator;
  before(async () => {
    [admin, moderator] = [await app.member("admin"), await app.member("moderator")];
  });

  const { act } = actsAt(() => app.url);
  async function askAbout(author, title, body = "What do you think?") {
    return (await act(author, "askQuestion", { title, body }, "question { id }")).question.id;
  }
  async function isInSight(id) {
    const query = "query ($id: ID!) { node(id: $id) { id } }";
    return (await request(app.url, query, { variables: { id } })).node !== null;
  }

  const sections = (page) => page.getByRole("navigation", { name: "Staff pages" });
  const rows = (page) => page.locator("main .list > li");
  async function confirm(page, name, reason) {
    const dialog = page.getByRole("dialog");
    if (reason) await dialog.getByLabel("Reason").fill(reason);
    await button(dialog, name).click();
    await dialog.waitFor({ state: "detached" });
  }
  async function search(page, text) {
    await page.locator("main").getByRole("searchbox").fill(text);
    await button(page.locator("main"), "Search").click();
  }

  test("each role is offered its own pages, and a visitor is sent to sign in", async (t) => {
    const visitor = await app.open(t, "/staff/words");
    await visitor.waitForURL("**/account/sign-in?next=%2Fstaff%2Fwords");
    const ordinary = await app.open(t, "/staff", { as: await app.member() });
    await ordinary.getByRole("heading", { name: "For staff only" }).waitFor();

    const page = await app.open(t, "/staff/words", { as: moderator });
    await page.getByRole("heading", { name: "For staff only" }).waitFor();
    const links = await sections(page).getByRole("link").allInnerTexts();
    assert.deepEqual(links, ["Review queue", "Members", "Images", "Audit log"]);
  });

  test("cases join and leave the queue live, and each verdict takes effect", async (t) => {
    const [author, reporter] = [await app.member(), await app.member()];
    const page = await app.open(t, "/staff", { as: moderator });
    const colleague = await app.open(t, "/staff", { as: admin });
    await page.getByText("Nothing is waiting for review.").waitFor();
    const caseOf = (text, on = page) => on.getByRole("article").filter({ hasText: text });

    await act(admin, "setWords", { words: ["hooch"], rule: "HOLD" });
    const held = await askAbout(author, "Is hooch legal?");
    const spam = await askAbout(author, "Cheap kegs");
    await act(reporter, "report", { subjectId: spam, reason: "SPAM", details: "An advert" });
    await act(author, "sendMessage", { recipientId: reporter.id, body: "Want some hooch?" });
    await act(author, "updateProfile", { bio: "A rude bio" });
    await act(reporter, "report", { subjectId: author.id, reason: "ABUSE" });
    await sections(page).getByRole("link", { name: "Review queue 4" }).waitFor();

    await button(caseOf("Is hooch legal?"), "Approve").click();
    await caseOf("Is hooch legal?").waitFor({ state: "detached" });
    assert.equal(await isInSight(held), true);

    await button(caseOf("An advert"), "Hide post").click();
    await confirm(page, "Hide post", "No adverts");
    await caseOf("An advert").waitFor({ state: "detached" });
    assert.equal(await isInSight(spam), false);

    await button(caseOf("Want some hooch?", colleague), "Approve").click();
    await caseOf("Want some hooch?").waitFor({ state: "detached" });
    await button(caseOf("A rude bio"), "Clear profile").click();
    await confirm(page, "Clear profile");
    await colleague.getByText("Nothing is waiting for review.").waitFor();
    const query = `{ viewer { unreadMessageCount } user(username: "${author.username}") { bio } }`;
    assert.deepEqual(await request(app.url, query, reporter), {
      viewer: { unreadMessageCount: 1 },
      user: { bio: "" },
    });
  });

  test("a moderator finds a member, suspends, removes and reinstates them", async (t) => {
    const culprit = await app.member();
    const questionId = await ask(app.url, culprit);
    const page = await app.open(t, "/staff/members", { as: moderator });
    await search(page, culprit.username);
    await page.getByRole("link", { name: culprit.username }).click();

    await button(page, "Suspend").click();
    await page.getByLabel("How long").selectOption("3 days");
    await confirm(page, "Suspend", "Cool off");
    await page.getByText(/Suspended until .*: Cool off/).waitFor();
    await rows(page).getByText("3 days: Cool off").waitFor();
    assert.equal(await button(page, "Change role").count(), 0);

    await button(page, "Remove as a spammer").click();
    await confirm(page, "Remove as a spammer");
    assert.equal(await isInSight(questionId), false);
    await page.reload();
    await page.getByText("Banned: Spam").waitFor();
    await button(page, "Reinstate").click();
    await confirm(page, "Reinstate");
    await rows(page).getByText("Reinstated").waitFor();
    assert.equal(await isInSight(questionId), true);
  });

  test("an administrator searches members, changes a role and bans", async (t) => {
    const [trusted, culprit] = [await app.member(), await app.member()];
    const page = await app.open(t, "/staff/members?show=suspended", { as: admin });
    await page.getByText("Nothing matches.").waitFor();
    await page.getByRole("link", { name: "All", exact: true }).click();

    await button(page, `Actions for ${culprit.username}`).click();
    await button(page, "Ban").click();
    await confirm(page, "Ban", "Abuse");
    await page.getByRole("link", { name: "Suspended or banned" }).click();
    await rows(page).filter({ hasText: trusted.username }).waitFor({ state: "detached" });
    await rows(page).filter({ hasText: culprit.username }).getByText("Banned").waitFor();

    await page.goBack();
    await search(page, trusted.email);
    await rows(page).filter({ hasText: culprit.username }).waitFor({ state: "detached" });
    await button(page, `Actions for ${trusted.username}`).click();
    await button(page, "Change role").click();
    await page.getByRole("radio", { name: /^Moderator/ }).check();
    await confirm(page, "Change role");
    await rows(page).getByText("Moderator", { exact: true }).waitFor();

    await page.goBack();
    await rows(page).filter({ hasText: culprit.username }).waitFor();
    assert.equal(await page.locator("main").getByRole("searchbox").inputValue(), "");
  });

  test("a post is found, hidden and shown again", async (t) => {
    const id = await askAbout(await app.member(), "Does gruit keep?");
    const page = await app.open(t, "/staff/posts?q=gruit", { as: admin });
    await button(page, "Hide").click();
    await confirm(page, "Hide", "Asked too often");
    await rows(page).getByText("Asked too often").waitFor();
    assert.equal(await isInSight(id), false);
    await button(page, "Show again").click();
    await button(page, "Hide").waitFor();
    assert.equal(await isInSight(id), true);
  });

  test("a moderator deletes an image by its address", async (t) => {
    const page = await app.open(t, "/staff/images", { as: moderator });
    const uploaded = await fetch(`${app.origin}/uploads`, {
      method: "POST",
      headers: { authorization: `Bearer ${(await app.member()).token}` },
      body: await page.screenshot({ caret: "initial", clip: { x: 0, y: 0, width: 40, height: 40 } }),
    });
    const { url } = await uploaded.json();
    await page.getByLabel("Address of the image").fill(url);
    await button(page, "Delete for good").click();
    await page.getByText("The image is deleted.").waitFor();
    await page.getByLabel("Address of the image").fill(url);
    await button(page, "Delete for good").click();
    await page.locator(".field-problem").waitFor();
  });

  test("words are added in bulk, given another rule and removed", async (t) => {
    const author = await app.member();
    const tryAsking = async (title) =>
      mistakes(
        await attempt(app.url, author.token, {
          field: "askQuestion",
          input: { title, body: "So?" },
        }),
      );
    const page = await app.open(t, "/staff/words", { as: admin });
    await button(page, "Add words").click();
    await page.getByLabel("Words", { exact: true }).fill("🍺");
    await button(page, "Add").click();
    await page.getByRole("dialog").getByRole("alert").getByText("🍺").waitFor();

    const many = Array.from({ length: 1000 }, (_, index) => `filler${index}`);
    await page.getByLabel("Words", { exact: true }).fill([...many, "", " swill "].join("\n"));
    await confirm(page, "Add");
    await page.getByText("Listed 1,001 words.").waitFor();

    const saved = page.waitForResponse((reply) => reply.request().postData()?.includes("REJECT"));
    await page.getByLabel("Rule for swill").selectOption("Reject");
    await saved;
    assert.deepEqual(await tryAsking("Is it swill?"), [{ code: "INVALID", field: "title" }]);
    await button(page, "Remove swill").click();
    await page.getByLabel("Rule for swill").waitFor({ state: "detached" });
    assert.deepEqual(await tryAsking("Is it swill?"), []);

    await button(page, "Show more").click();
    await rows(page).nth(98).waitFor();
    await sections(page).getByRole("link", { name: "Audit log" }).click();
    await rows(page).first().getByText("Remove 1 word: swill").waitFor();
  });

  test("settings are saved and logged, and an announcement reaches a member", async (t) => {
    const reader = await app.open(t, "/notifications", { as: await app.member() });
    const page = await app.open(t, "/staff/settings", { as: admin });
    await page.getByLabel("Site name").fill("Brewers");
    await page.getByLabel("Formula").selectOption("Hacker News");
    await page.getByLabel("Gravity").fill("2.5");
    await button(page, "Save").click();
    await page.getByRole("banner").getByText("Brewers").waitFor();
    await sections(page).getByRole("link", { name: "Audit log" }).click();
    await page.getByText(/Site name: Brewers\s+Formula: Hacker News\s+Gravity: 2.5/).waitFor();

    await sections(page).getByRole("link", { name: "Announce" }).click();
    await page.getByRole("textbox", { name: "Announcement" }).fill("We move on **Friday**.");
    await button(page, "Send to everyone").click();
    await confirm(page, "Send");
    await reader.getByText("We move on Friday.").waitFor();
  });

  test("statistics are drawn and listed for a range, and a bad range says why", async (t) => {
    await upvote(app.url, await app.member(), await ask(app.url, await app.member()));
    const page = await app.open(t, "/staff/statistics", { as: admin });
    await page.getByRole("link", { name: "7 days" }).click();
    await page.locator("[aria-current]", { hasText: "7 days" }).waitFor();
    await page.locator("tbody tr").nth(7).waitFor({ state: "detached" });
    await page.getByText("Figures by day").click();
    assert.equal(await page.locator("tbody tr").count(), 7);
    assert.equal(await page.locator("dt:text-is('Votes') + dd").innerText(), "1");

    // The bar of that vote has the legend's colour, in either theme.
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await page.waitForFunction(() => {
        const chart = globalThis.document.querySelector(".chart:last-child");
        const { backgroundColor } = globalThis.getComputedStyle(chart.querySelector("i"));
        const canvas = chart.querySelector("canvas");
        const row = canvas.getContext("2d").getImageData(0, canvas.height >> 1, canvas.width, 1);
        return row.data.join(", ").includes(backgroundColor.slice("rgb(".length, -1));
      });
    }

    await page.getByLabel("First day").fill("2001-01-01");
    await button(page, "Show").click();
    await page.getByText("Charts cover up to 366 days.").waitFor();
    await page.getByLabel("Last day").fill("2000-01-01");
    await button(page, "Show").click();
    await page.getByRole("alert").getByText("This could not be loaded").waitFor();
  });

  test("markup stays text, and every page is accessible at both widths", async (t) => {
    const [author, reporter] = [await app.member(), await app.member()];
    await act(author, "updateProfile", { displayName: MARKUP, bio: MARKUP });
    const id = await askAbout(author, MARKUP, `<script>alert(1)</script> ${"long".repeat(60)}`);
    const input = { recipientId: reporter.id, body: MARKUP };
    const { message } = await act(author, "sendMessage", input, "message { id }");
    for (const subjectId of [id, author.id, message.id]) {
      await act(reporter, "report", { subjectId, reason: "OTHER", details: MARKUP });
    }
    await act(admin, "suspendUser", { userId: author.id, hours: 1, reason: MARKUP });
    await act(admin, "setWords", { words: ["<img src=x onerror=alert(1)>"], rule: "ALLOW" });

    const page = await app.open(t, "/staff", { as: admin });
    const withMarkup = ["", "members", `members/${author.username}`, "posts", "words", "log"];
    for (const path of [...withMarkup, "images", "statistics", "announce", "settings"]) {
      await page.setViewportSize(DESKTOP);
      await page.goto(`/staff/${path}`);
      await settled(page);
      if (withMarkup.includes(path)) await page.getByText("<img src=x onerror=").first().waitFor();
      assert.equal(await page.locator("main script, main [onerror]").count(), 0);
      const name = `staff-${path.replace(/\/.*/, "-one") || "queue"}`;
      await checkPage(page, `${name}-desktop`);
      await page.setViewportSize(PHONE);
      await checkPage(page, `${name}-phone`);
    }
  });
});
