ALTER TABLE site ADD COLUMN settings TEXT NOT NULL DEFAULT '{}';
ALTER TABLE site ADD COLUMN words_version BIGINT NOT NULL DEFAULT 0;

ALTER TABLE post ADD COLUMN is_pinned BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE post ADD COLUMN is_featured BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE post ADD COLUMN is_locked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE post ADD COLUMN duplicate_of_id BIGINT REFERENCES post (id);
CREATE INDEX post_pinned ON post (created_at, id) WHERE is_pinned;
CREATE INDEX post_featured ON post (created_at, id) WHERE is_featured;

ALTER TABLE member ADD COLUMN suspended_until BIGINT NOT NULL DEFAULT 0;
ALTER TABLE member ADD COLUMN suspension_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE member ADD COLUMN is_spammer BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE post_revision ADD COLUMN masked_body TEXT;
ALTER TABLE message ADD COLUMN masked_body TEXT;
ALTER TABLE message ADD COLUMN is_held BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE word (
    id {serial_key},
    match_key TEXT NOT NULL UNIQUE,
    spelling TEXT NOT NULL,
    rule SMALLINT NOT NULL
);

CREATE TABLE withheld_post (
    post_id BIGINT PRIMARY KEY REFERENCES post (id),
    author_id BIGINT,
    reason TEXT NOT NULL,
    was SMALLINT NOT NULL,
    was_published BOOLEAN NOT NULL,
    was_accepted BOOLEAN NOT NULL,
    is_spam BOOLEAN NOT NULL
) {clustered};
CREATE INDEX withheld_author ON withheld_post (author_id, post_id);

CREATE TABLE set_aside_vote (
    member_id BIGINT NOT NULL REFERENCES member (id),
    post_id BIGINT NOT NULL REFERENCES post (id),
    value SMALLINT NOT NULL,
    PRIMARY KEY (member_id, post_id)
) {clustered};

CREATE TABLE review_case (
    id {serial_key},
    kind SMALLINT NOT NULL,
    subject_id BIGINT NOT NULL,
    member_id BIGINT REFERENCES member (id),
    held_for TEXT,
    quote TEXT,
    created_at BIGINT NOT NULL,
    UNIQUE (subject_id, kind)
);
CREATE INDEX review_case_member ON review_case (member_id);

CREATE TABLE report (
    case_id BIGINT NOT NULL REFERENCES review_case (id),
    reporter_id BIGINT NOT NULL REFERENCES member (id),
    reason SMALLINT NOT NULL,
    details TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (case_id, reporter_id)
);
CREATE INDEX report_reporter ON report (reporter_id);

CREATE TABLE announcement (
    id {serial_key},
    source_body TEXT NOT NULL,
    html TEXT NOT NULL,
    client_key TEXT UNIQUE
);

CREATE TABLE audit_entry (
    id {serial_key},
    act SMALLINT NOT NULL,
    actor_id BIGINT REFERENCES member (id),
    member_id BIGINT REFERENCES member (id),
    post_id BIGINT REFERENCES post (id),
    details TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX audit_member ON audit_entry (member_id, id);

-- For the administrators' lists, whose filters few rows pass.
-- The sums keep planners from taking this one for any other list of a kind, or the key for this list.
CREATE INDEX post_kind ON post ((kind + 0), (id + 0));
CREATE INDEX member_staff ON member (id) WHERE role <> 0;
CREATE INDEX member_suspended ON member (id) WHERE suspended_until <> 0;
CREATE INDEX post_out_of_sight ON post (visibility, id) WHERE visibility <> 0;

-- For counts that check every row against these few. The sum keeps SQLite off the whole table.
CREATE INDEX member_spammer ON member (id) WHERE is_spammer;
CREATE INDEX post_gone ON post ((id + 0)) WHERE visibility <> 0;
