CREATE TABLE lift (
    id {serial_key},
    member_id BIGINT NOT NULL REFERENCES member (id),
    kind SMALLINT NOT NULL,
    grams INTEGER NOT NULL,
    bodyweight_grams INTEGER NOT NULL,
    sex SMALLINT NOT NULL,
    strike_reason TEXT,
    client_key TEXT,
    created_at BIGINT NOT NULL
);
CREATE INDEX lift_latest ON lift (member_id, id);

CREATE TABLE lift_standing (
    member_id BIGINT NOT NULL REFERENCES member (id),
    measure SMALLINT NOT NULL,
    sex SMALLINT NOT NULL,
    value BIGINT NOT NULL,
    tie BIGINT NOT NULL,
    PRIMARY KEY (member_id, measure)
) {clustered};
CREATE INDEX lift_board ON lift_standing (measure, value, tie, member_id);
CREATE INDEX lift_board_of_sex ON lift_standing (measure, sex, value, tie, member_id);

-- A member may delete its pictures as they may any upload, so those have no foreign key.
CREATE TABLE bar_path (
    id {serial_key},
    member_id BIGINT NOT NULL REFERENCES member (id),
    video TEXT,
    duration BIGINT NOT NULL,
    frame_count INTEGER NOT NULL,
    frame_id BIGINT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    state SMALLINT NOT NULL,
    run INTEGER NOT NULL,
    percent INTEGER NOT NULL,
    failure SMALLINT,
    plate TEXT,
    path TEXT,
    picture_id BIGINT,
    created_at BIGINT NOT NULL
);
CREATE INDEX bar_path_latest ON bar_path (member_id, id);
CREATE INDEX bar_path_with_video ON bar_path (created_at) WHERE video IS NOT NULL;
