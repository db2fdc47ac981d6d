// What an import does not bring, in bulk SQL. The numbers in it are those of the entity crate's enums.

import { numbers } from "../../support/sites.js";
import { SPARES } from "./shape.js";

const member = (id) => `(${id}) * 4 + 1`;
const question = (id) => `(${id}) * 4 + 2`;
const tag = (id) => `(${id}) * 4 + 3`;

/** Up to `count` posts, taken evenly from those that pass, of which there are about `total`. */
const spread = (condition, total, count) =>
  `(SELECT * FROM
    (SELECT id, kind, question_id, author_id, created_at, ROW_NUMBER() OVER (ORDER BY id) AS place FROM post WHERE ${condition}) numbered
    WHERE place % ${Math.max(1, Math.floor(total / count))} = 0 ORDER BY id DESC LIMIT ${count}) spread`;

/** Up to two of each post's imported upvotes get a voter, so that these tables grow with the site. */
const votes = ({ fans }, { firstFan }, now) => `
  ${numbers(2)} INSERT INTO vote SELECT ${firstFan} + (id * 7919 + i) % ${fans}, id, 1, created_at + (id * 31 + i) % 1000 * (${now} - created_at) / 1000
    FROM post JOIN n ON i <= upvotes WHERE kind < 3 ORDER BY 1, 2;
  UPDATE post SET base_upvotes = CASE WHEN upvotes > 2 THEN upvotes - 2 ELSE 0 END WHERE kind < 3 AND upvotes > 0;
  INSERT INTO reputation_change (member_id, reason, points, post_id, created_at)
    SELECT author_id, 1, 10, post_id, vote.created_at FROM vote JOIN post ON id = post_id ORDER BY vote.created_at;`;

const follows = ({ fans, authors, questions, bigThread, followed }, marks) => `
  ${numbers(fans)} INSERT INTO follow (member_id, source) SELECT ${marks.firstFan - 1} + i, ${member(marks.star)} FROM n;
  ${numbers(fans >> 2)} INSERT INTO follow (member_id, source) SELECT ${marks.firstFan - 1} + i, ${tag(marks.bigTag)} FROM n;
  ${numbers(bigThread.followers)} INSERT INTO follow (member_id, source) SELECT ${marks.firstFan - 1} + i, ${question(marks.bigThread)} FROM n;
  INSERT INTO follow (member_id, source) SELECT DISTINCT answer.author_id, ${member("asked.author_id")}
    FROM post answer JOIN post asked ON asked.id = answer.parent_id
    WHERE answer.kind = 2 AND answer.author_id <> asked.author_id AND answer.author_id > ${marks.star + Math.floor(authors / 20)};
  INSERT INTO follow (member_id, source) SELECT follower.id, ${member("followee.id")} FROM member follower, member followee
    WHERE follower.id IN (${marks.reader}, ${marks.friend}) AND followee.id BETWEEN ${marks.star} AND ${marks.star + followed.members - 1};
  INSERT INTO follow (member_id, source) SELECT ${marks.reader}, ${question("id")} FROM ${spread("kind = 1", questions, followed.questions)};
  INSERT INTO follow (member_id, source) SELECT ${marks.reader}, ${tag("id")} FROM tag ORDER BY question_count DESC, id LIMIT ${followed.tags};
  INSERT INTO follower_count SELECT source, COUNT(*) FROM follow GROUP BY source;
  INSERT INTO pulled_source SELECT source FROM follower_count WHERE followers > 1000;`;

const activities = () => `
  INSERT INTO activity (verb, thing, actor_id, post_id, created_at)
    SELECT kind, COALESCE(question_id, id), author_id, id, created_at FROM post WHERE kind < 3 ORDER BY created_at;
  INSERT INTO activity_source SELECT ${member("actor_id")}, id FROM activity
    UNION ALL SELECT ${question("thing")}, id FROM activity WHERE verb = 2
    UNION ALL SELECT ${tag("tag_id")}, id FROM activity JOIN post_tag ON post_tag.post_id = thing WHERE verb = 1
    ORDER BY 1, 2;`;

/** Askers have read of their answers. The reader has read almost nothing. */
function notifications({ questions, inbox }, { reader, firstFan }, now) {
  const insert = "INSERT INTO notification (recipient_id, kind, subject_id, actor_id, actor_count, post_id, question_id, is_read, created_at)";
  const ofPosts = Math.floor(inbox * 0.42);
  // A follow that is repeated tells nobody, so the spares must not have followed yet.
  const follower = `${firstFan + SPARES - 1} + i`;
  return `
    ${insert} SELECT asked.author_id, 1, answer.id, answer.author_id, 1, answer.id, asked.id, true, answer.created_at
      FROM post answer JOIN post asked ON asked.id = answer.parent_id WHERE answer.kind = 2 AND answer.author_id <> asked.author_id;
    ${insert} SELECT ${reader}, kind - 1, id, author_id, 1, id, question_id, id % 10 = 0, created_at FROM ${spread("kind > 1", questions * 2.4, ofPosts)};
    ${numbers(inbox - ofPosts)} ${insert}
      SELECT ${reader}, 7, ${follower}, ${follower}, 1, NULL, NULL, i % 10 = 0, ${now} - CAST(i AS BIGINT) * 3600000 FROM n;`;
}

const readersLists = ({ questions, longList, shortList, fans }, { reader, firstFan }, now) => `
  INSERT INTO bookmark SELECT ${reader}, id, created_at FROM ${spread("kind < 3", questions * 2.4, longList)};
  INSERT INTO vote SELECT ${reader}, id, 1, created_at FROM ${spread("base_upvotes > 0", questions / 2, longList)};
  UPDATE post SET base_upvotes = base_upvotes - 1 WHERE id IN (SELECT post_id FROM vote WHERE member_id = ${reader});
  INSERT INTO reputation_change (member_id, reason, points, post_id, created_at)
    SELECT ${reader}, 1, 10, post_id, created_at FROM bookmark ORDER BY created_at;
  UPDATE member SET reputation = base_reputation + (SELECT SUM(points) FROM reputation_change WHERE member_id = member.id)
    WHERE id IN (SELECT member_id FROM reputation_change);
  ${numbers(shortList)} INSERT INTO block SELECT ${reader}, ${firstFan + fans} - i, ${now} - i FROM n;`;

/** The reader has a message from each of many fans, and a long conversation with the friend. */
function messages({ longList }, { reader, friend, firstFan }, now) {
  const insert = `${numbers(longList)} INSERT INTO message (sender_id, recipient_id, source_body, html, created_at, read_at)`;
  const body = "'Message ' || i, '<p>Message ' || i || '</p>'";
  const either = (even, odd) => `CASE WHEN i % 2 = 0 THEN ${even} ELSE ${odd} END`;
  return `
    ${insert} SELECT ${firstFan - 1} + i, ${reader}, ${body}, ${now - 2 * longList} + i, NULL FROM n;
    ${insert} SELECT ${either(reader, friend)}, ${either(friend, reader)}, ${body}, ${now - longList} + i, ${now} FROM n;
    INSERT INTO message_copy SELECT sender_id, recipient_id, id, false FROM message
      UNION ALL SELECT recipient_id, sender_id, id, read_at IS NULL FROM message;
    INSERT INTO conversation SELECT owner_id, other_id, MAX(message_id), SUM(CASE WHEN is_unread THEN 1 ELSE 0 END)
      FROM message_copy GROUP BY owner_id, other_id;`;
}

const staffLists = ({ questions, longList, shortList }, { admin, star, firstFan }, now) => `
  INSERT INTO review_case (kind, subject_id, member_id, created_at)
    SELECT 1, id, author_id, ${now} FROM ${spread("kind < 3", questions * 2.4, longList)};
  INSERT INTO report (case_id, reporter_id, reason, details, created_at)
    SELECT id, ${firstFan} + id % 100, 1, '', created_at FROM review_case;
  INSERT INTO audit_entry (act, actor_id, member_id, post_id, details, created_at)
    SELECT 5, ${admin}, CASE WHEN id % 2 = 0 THEN ${star} ELSE member_id END, subject_id, '', created_at FROM review_case;
  UPDATE post SET is_featured = true WHERE id IN (SELECT id FROM ${spread("kind = 1", questions, shortList)});
  UPDATE member SET suspended_until = ${now * 2}, suspension_reason = 'Rude' WHERE id > ${star} AND id < ${firstFan} AND id % 20 = 0;`;

/** The name leads to loopback, so nothing is ever sent. */
const webhooks = ({ longList }, _, now) => `
  INSERT INTO webhook (url, secret, topics, is_enabled, created_at) VALUES ('http://localhost:1/', 'whsec_AAAA', 64, true, ${now});
  ${numbers(longList)} INSERT INTO webhook_delivery (webhook_id, message_id, topic, subject_id, state, attempts, outcome, created_at)
    SELECT 1, 'msg_' || i, 6, i, 1, 1, '200 OK', ${now} FROM n;`;

export async function addInBulk(site, shape, marks) {
  const now = Date.now();
  for (const statements of [votes, follows, activities, notifications, readersLists, messages, staffLists, webhooks]) {
    await site.sql(`BEGIN; ${statements(shape, marks, now)} COMMIT;`);
  }
}
