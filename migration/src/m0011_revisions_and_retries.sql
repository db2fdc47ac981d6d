ALTER TABLE post_revision ADD COLUMN is_hidden BOOLEAN NOT NULL DEFAULT FALSE;

-- A waiting report is about the version that stood when it was made.
ALTER TABLE report ADD COLUMN revision INTEGER;
UPDATE report SET revision = (
    SELECT CASE WHEN COALESCE(post.edited_at, 0) <= report.created_at THEN post.revision ELSE (
        SELECT MAX(number) FROM post_revision
        WHERE post_id = post.id AND post_revision.created_at <= report.created_at
    ) END
    FROM review_case JOIN post ON post.id = review_case.subject_id
    WHERE review_case.id = report.case_id AND review_case.kind = 1
);

ALTER TABLE webhook_delivery ADD COLUMN retry_at BIGINT;
UPDATE webhook_delivery SET retry_at = attempted_at + 1000 * CASE attempts
    WHEN 1 THEN 5 WHEN 2 THEN 60 WHEN 3 THEN 300 WHEN 4 THEN 1800
    WHEN 5 THEN 7200 WHEN 6 THEN 18000 WHEN 7 THEN 50400 ELSE 86400 END
WHERE state = 0 AND attempts > 0;
