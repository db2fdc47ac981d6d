-- Times are milliseconds since 1970, in UTC. The entity crate describes each column.

CREATE TABLE site (id TEXT PRIMARY KEY);

CREATE TABLE event (
    id {serial_key},
    stream TEXT,
    payload TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX event_stream ON event (stream, id) WHERE stream IS NOT NULL;
-- The journal is never empty, so there is always a position to start from.
INSERT INTO event (id, payload, created_at) VALUES (0, 'null', 0);

CREATE TABLE job (
    id {serial_key},
    handler TEXT NOT NULL,
    payload TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    run_at BIGINT,
    last_error TEXT
);
CREATE INDEX job_due ON job (run_at, id);

CREATE TABLE member (
    id {serial_key},
    username TEXT NOT NULL,
    caseless_key TEXT NOT NULL UNIQUE,
    lookalike_key TEXT NOT NULL UNIQUE,
    display_name TEXT NOT NULL,
    reputation INTEGER NOT NULL,
    base_reputation INTEGER NOT NULL,
    upvotes_received INTEGER NOT NULL DEFAULT 0,
    bio TEXT NOT NULL DEFAULT '',
    created_at BIGINT NOT NULL
);

CREATE TABLE credential (
    member_id BIGINT PRIMARY KEY REFERENCES member (id),
    email TEXT,
    email_key TEXT UNIQUE,
    password_hash TEXT,
    client_key TEXT
) {clustered};

CREATE TABLE sign_in (
    id {serial_key},
    token_hash TEXT NOT NULL UNIQUE,
    member_id BIGINT NOT NULL REFERENCES member (id),
    scopes INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sign_in_member ON sign_in (member_id);
CREATE INDEX sign_in_expiry ON sign_in (expires_at);

CREATE TABLE post (
    id {serial_key},
    kind SMALLINT NOT NULL,
    visibility SMALLINT NOT NULL,
    revision INTEGER NOT NULL,
    author_id BIGINT REFERENCES member (id),
    question_id BIGINT REFERENCES post (id),
    parent_id BIGINT REFERENCES post (id),
    reply_to_id BIGINT REFERENCES post (id),
    is_accepted BOOLEAN NOT NULL,
    answer_count INTEGER NOT NULL,
    comment_count INTEGER NOT NULL,
    upvotes INTEGER NOT NULL,
    downvotes INTEGER NOT NULL,
    score INTEGER NOT NULL,
    base_upvotes INTEGER NOT NULL,
    base_downvotes INTEGER NOT NULL,
    view_count INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    edited_at BIGINT,
    client_key TEXT,
    title TEXT,
    excerpt TEXT
);
-- Kinds: 1 question, 2 answer, 3 comment. Visibility 3 is deleted.
CREATE INDEX post_newest ON post (created_at, id) WHERE kind = 1;
CREATE INDEX post_top ON post (score, created_at, id) WHERE kind = 1;
CREATE INDEX post_answers
    ON post (parent_id, (CASE WHEN is_accepted THEN -4294967296 ELSE 0 END - score), created_at, id)
    WHERE kind = 2;
CREATE INDEX post_unanswered ON post (created_at, id) WHERE kind = 1 AND answer_count = 0;
CREATE INDEX post_children ON post (parent_id, kind, created_at, id) WHERE parent_id IS NOT NULL;
CREATE INDEX post_author ON post (author_id, kind, created_at, id);
CREATE INDEX post_author_top ON post (author_id, score, created_at, id) WHERE kind = 1;
CREATE INDEX post_deleted ON post (author_id, id) WHERE visibility = 3;
CREATE UNIQUE INDEX post_client_key ON post (author_id, client_key) WHERE client_key IS NOT NULL;

CREATE TABLE post_text (
    post_id BIGINT PRIMARY KEY REFERENCES post (id),
    source_title TEXT,
    source_body TEXT NOT NULL,
    masked_body TEXT,
    html TEXT NOT NULL
);

CREATE TABLE post_revision (
    post_id BIGINT NOT NULL REFERENCES post (id),
    number INTEGER NOT NULL,
    title TEXT,
    source_body TEXT NOT NULL,
    tags TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (post_id, number)
);

CREATE TABLE post_credit (
    post_id BIGINT PRIMARY KEY REFERENCES post (id),
    author_name TEXT,
    author_url TEXT,
    source_url TEXT,
    license TEXT NOT NULL
) {clustered};

CREATE TABLE tag (
    id {serial_key},
    name TEXT NOT NULL UNIQUE,
    question_count INTEGER NOT NULL DEFAULT 0,
    description TEXT NOT NULL DEFAULT '',
    described_by BIGINT REFERENCES member (id)
);
CREATE INDEX tag_popular ON tag (question_count, id);

CREATE TABLE post_tag (
    post_id BIGINT NOT NULL REFERENCES post (id),
    tag_id BIGINT NOT NULL REFERENCES tag (id),
    place SMALLINT NOT NULL,
    score INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (post_id, tag_id)
) {clustered};
CREATE INDEX post_tag_newest ON post_tag (tag_id, created_at, post_id);
CREATE INDEX post_tag_top ON post_tag (tag_id, score, created_at, post_id);

CREATE TABLE vote (
    member_id BIGINT NOT NULL REFERENCES member (id),
    post_id BIGINT NOT NULL REFERENCES post (id),
    value SMALLINT NOT NULL CHECK (value IN (-1, 1)),
    created_at BIGINT NOT NULL,
    PRIMARY KEY (member_id, post_id)
) {clustered};

CREATE TABLE reputation_change (
    id {serial_key},
    member_id BIGINT NOT NULL REFERENCES member (id),
    reason SMALLINT NOT NULL,
    points INTEGER NOT NULL,
    post_id BIGINT NOT NULL REFERENCES post (id),
    created_at BIGINT NOT NULL
);
CREATE INDEX reputation_history ON reputation_change (member_id, created_at, id);

CREATE TABLE bookmark (
    member_id BIGINT NOT NULL REFERENCES member (id),
    post_id BIGINT NOT NULL REFERENCES post (id),
    created_at BIGINT NOT NULL,
    PRIMARY KEY (member_id, post_id)
) {clustered};
CREATE INDEX bookmark_latest ON bookmark (member_id, created_at, post_id);

CREATE TABLE notification (
    id {serial_key},
    recipient_id BIGINT NOT NULL REFERENCES member (id),
    kind SMALLINT NOT NULL,
    actor_id BIGINT REFERENCES member (id),
    post_id BIGINT REFERENCES post (id),
    question_id BIGINT REFERENCES post (id),
    is_read BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX notification_inbox ON notification (recipient_id, id);
CREATE UNIQUE INDEX notification_once ON notification (post_id, kind, actor_id, recipient_id);

CREATE TABLE import_mark (
    mark TEXT PRIMARY KEY,
    source TEXT NOT NULL
) {clustered};

CREATE TABLE imported_row (
    source TEXT NOT NULL,
    source_table TEXT NOT NULL,
    source_id TEXT NOT NULL,
    local_id BIGINT NOT NULL,
    PRIMARY KEY (source_id, source_table, source)
) {clustered};
