// Lifters, in bulk SQL. They go into each run's copy, so a kept site needs no rebuild to have them.

import { numbers } from "../../support/sites.js";

/** One bodyweight for each sex, with its Wilks coefficient in ten-thousandths. */
const [MAN, WOMAN] = [{ grams: 90_000, wilks: 6384 }, { grams: 63_000, wilks: 10_740 }];
const bySex = (key) => `CASE sex WHEN 1 THEN ${MAN[key]} ELSE ${WOMAN[key]} END`;

/** The reader is last on every board, where a rank costs most, and has nearly as many lifts as are allowed. */
export async function addLifters(site, { lifters, ownLifts }, { reader, star }) {
  if (Number(await site.sql("SELECT COUNT(*) FROM lift")) > 0) return;
  const insert = "INSERT INTO lift (member_id, kind, grams, bodyweight_grams, sex, created_at)";
  const ofReader = (count, grams) => `${numbers(count)} ${insert} SELECT ${reader}, 1 + i % 3, ${grams}, ${MAN.grams}, 1, ${Date.now()} FROM n;`;
  const ofAllThree = (measure, value) => `SELECT member_id, ${measure}, sex, ${value}, -MAX(id) FROM lift GROUP BY member_id, sex`;
  await site.sql(`BEGIN;
    ${numbers(3)} ${insert} SELECT id, i, 2500 * (24 + id * (7 + i) % 41 + id * 13 % 37) / sex, ${bySex("grams")}, sex, ${Date.now()}
      FROM (SELECT id, 1 + id % 3 / 2 AS sex FROM member WHERE id BETWEEN ${star} AND ${star + lifters - 1}) lifter, n ORDER BY id, i;
    ${ofReader(3, 25_000)}
    INSERT INTO lift_standing SELECT member_id, kind, sex, grams, -id FROM lift
      UNION ALL ${ofAllThree(4, "SUM(grams)")}
      UNION ALL ${ofAllThree(5, `(SUM(grams) * ${bySex("wilks")} + 50000) / 100000`)}
      ORDER BY 1, 2;
    ${ofReader(ownLifts - 3, 20_000)}
    COMMIT;`);
}
