// What the benchmarks do to a site behind its API. The SQL suits both databases.

import { createHash } from "node:crypto";

import { Site } from "../../tests/clients/support/site.js";
import { times } from "./language.js";
import { until } from "./timing.js";

const DAY = 24 * 3600 * 1000;
/** sqlite3 takes its statements as one argument, whose length is limited. */
const ROWS_A_STATEMENT = 1000;

export const openSite = (settings) => (process.env.WENDA_TEST_DATABASE_URL ? Site.onPostgresAndRedis(settings) : Site.onSqlite(settings));

/** Starts a statement with the table `n`, whose column `i` counts from 1. */
export const numbers = (count) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

export const globalId = (label, id) => Buffer.from(`${label}:${id}`).toString("base64url");

/** Members who sign in by address, since their look-alike keys are not real. Resolves to the id of the first; the others follow it. */
export async function addMembers(site, prefix, count) {
  const name = `'${prefix}' || i`;
  await site.sql(`${numbers(count)}
    INSERT INTO member (username, caseless_key, lookalike_key, display_name, reputation, base_reputation, created_at)
    SELECT ${name}, ${name}, ${name}, ${name}, 1, 1, ${Date.now()} FROM n ORDER BY i`);
  const first = Number(await site.sql(`SELECT id FROM member WHERE caseless_key = '${prefix}1'`));
  await site.sql(`INSERT INTO credential (member_id, email, email_key)
    SELECT id, username || '@example.com', username || '@example.com' FROM member WHERE id >= ${first}`);
  return first;
}

/** Resolves to a token for each of `count` members, with no password to hash. */
export async function signIn(site, firstId, count) {
  const sha256 = (text) => createHash("sha256").update(text).digest("hex");
  const [now, tokens] = [Date.now(), times(count, () => sha256(crypto.randomUUID()))];
  const rows = tokens.map((token, index) => `('${sha256(token)}', ${firstId + index})`);
  while (rows.length > 0) {
    await site.sql(`WITH made (hash, member) AS (VALUES ${rows.splice(0, ROWS_A_STATEMENT)})
      INSERT INTO sign_in (token_hash, member_id, scopes, created_at, proved_at, used_at, idle_limit, expires_at)
      SELECT hash, member, 15, ${now}, ${now}, ${now}, ${DAY}, ${now + DAY} FROM made`);
  }
  return tokens;
}

const holds = async (site, condition) => Number(await site.sql(`SELECT COUNT(*) FROM site WHERE ${condition}`)) > 0;

const RANKED = `EXISTS (SELECT 1 FROM rank_progress WHERE last_post = (SELECT MAX(id) FROM post)
  AND last_member = (SELECT MAX(id) FROM member) AND sweep_below = 0
  AND last_reputation_change >= (SELECT COALESCE(MAX(id), 0) FROM reputation_change)
  AND NOT EXISTS (SELECT 1 FROM rank_due WHERE due_at <= moment))`;
const INDEXED = `NOT EXISTS (SELECT 1 FROM search_backlog)
  AND (SELECT last_post_id FROM search_progress) >= (SELECT MAX(id) FROM post WHERE kind < 3)`;
/** Jobs that are put off, as an erasure's second pass is, are not waited for. */
const delivered = () => `NOT EXISTS (SELECT 1 FROM job WHERE run_at <= ${Date.now()})`;

export const isRanked = (site) => holds(site, RANKED);

export const untilDelivered = (site) => until("the outbox", () => holds(site, delivered()), 600);

/** Quicker than `untilIdle`, since ranking steps only twice a second. */
export const untilQuiet = (site) =>
  until("the outbox and the search backlog", () => holds(site, `${delivered()} AND NOT EXISTS (SELECT 1 FROM search_backlog)`), 600);

export const untilIdle = (site) =>
  until("ranking, indexing and the outbox", () => holds(site, `${RANKED} AND ${INDEXED} AND ${delivered()}`), 4 * 3600);
