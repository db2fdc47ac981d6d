DROP TABLE score_fall;
CREATE TABLE score_change (
    list BIGINT NOT NULL,
    event_id BIGINT NOT NULL,
    post_id BIGINT NOT NULL,
    sort_key BIGINT NOT NULL,
    PRIMARY KEY (list, event_id, post_id)
) {clustered};

ALTER TABLE rank_progress ADD COLUMN last_compacted_change BIGINT NOT NULL DEFAULT 0;
CREATE INDEX search_backlog_post ON search_backlog (post_id);

-- Room for 16 kinds of holder, where there were 4. By way of negatives, so that no two keys meet.
UPDATE upload_use SET holder = -(holder / 4 * 16 + holder % 4);
UPDATE upload_use SET holder = -holder;
INSERT INTO upload_use (holder, upload_id)
SELECT holder, upload.id
FROM (
    SELECT id * 16 + 4 AS holder, source_body AS body FROM announcement WHERE source_body LIKE '%/uploads/%'
    UNION ALL SELECT id * 16 + 5, bio FROM member WHERE bio LIKE '%/uploads/%'
    UNION ALL SELECT id * 16 + 6, description FROM tag WHERE description LIKE '%/uploads/%'
    UNION ALL SELECT id * 16 + 7, quote FROM review_case WHERE quote LIKE '%/uploads/%'
) AS texts
CROSS JOIN upload
WHERE body LIKE '%/uploads/' || stem || '%';

-- An upload that was never used is no longer swept. Those still have the time that they began with.
UPDATE upload SET sweep_at = NULL WHERE sweep_at = created_at + 604800000;

-- Jobs that are dead already count from the last event.
ALTER TABLE job ADD COLUMN died_at BIGINT;
UPDATE job SET died_at = (SELECT created_at FROM event ORDER BY id DESC LIMIT 1) WHERE run_at IS NULL;
