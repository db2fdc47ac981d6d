// The lifting module against real data, which is not in the repository.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { mutate, register, request } from "./support/api.js";
import { ANALYSIS_DEADLINE, LIFTING_ON } from "./support/lifting.js";
import { needs } from "./support/settings.js";
import { Site } from "./support/site.js";

const ROWS_AT_ONCE = 200;

async function start(t) {
  const site = await Site.onSqlite(LIFTING_ON);
  t.after(() => site.close());
  return site.startNode();
}

describe("the lifting module", () => {
  it("gives the Wilks scores of real results", needs("WENDA_TEST_WILKS"), async (t) => {
    const url = await start(t);
    const csv = await readFile(process.env.WENDA_TEST_WILKS, "utf8");
    const [heading, ...lines] = csv.trim().split(/\r?\n/);
    assert.equal(heading, "Sex,BodyweightKg,TotalKg,Wilks");
    assert.ok(lines.length > 0);

    const wrong = [];
    while (lines.length > 0) {
      const rows = lines.splice(0, ROWS_AT_ONCE).map((line) => line.split(","));
      const fields = rows.map(([letter, bodyweight, total], index) => {
        const sex = { F: "FEMALE", M: "MALE" }[letter];
        return `row${index}: wilks(sex: ${sex}, bodyweightKg: ${bodyweight}, totalKg: ${total})`;
      });
      const scores = await request(url, `{ ${fields.join(" ")} }`);
      rows.forEach((row, index) => {
        const score = scores[`row${index}`];
        // In floating point, two scores a hundredth apart may differ by a little more.
        const isClose = Math.abs(score - Number(row[3])) <= 0.01 + 1e-9;
        if (!isClose) wrong.push(`${row} gave ${score}`);
      });
    }
    assert.deepEqual(wrong, []);
  });

  const options = { ...needs("WENDA_TEST_SQUAT_VIDEO"), ...ANALYSIS_DEADLINE };
  it("finds both repetitions of a filmed squat", options, async (t) => {
    const url = await start(t);
    const { token } = await register(url);
    const response = await fetch(new URL("/lifting/videos", url), {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: await readFile(process.env.WENDA_TEST_SQUAT_VIDEO),
    });
    assert.equal(response.status, 201);
    const { id } = await response.json();
    const plate = { x: 710, y: 14, width: 152, height: 222 };
    await mutate(url, token, { field: "trackBarPath", input: { barPathId: id, plate } });

    const query = `query ($id: ID!) {
      barPath(id: $id) { state failure repetitions { start { y } end { y } } }
    }`;
    let barPath;
    do {
      await sleep(500, null, { signal: t.signal });
      ({ barPath } = await request(url, query, { variables: { id }, token }));
    } while (["QUEUED", "RUNNING"].includes(barPath.state));

    assert.deepEqual([barPath.state, barPath.failure], ["DONE", null]);
    const rises = barPath.repetitions.map(({ start, end }) => start.y - end.y);
    assert.equal(rises.length, 2);
    for (const rise of rises) assert.ok(rise >= 330 && rise <= 390, `it rose ${rise} pixels`);
  });
});
