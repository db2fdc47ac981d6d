// The lifting module. A kept site has no files, so these cases upload their own videos.

import { readFile } from "node:fs/promises";

import { makeClip } from "../../../tests/clients/support/lifting.js";
import { numbers } from "../../support/sites.js";
import { until } from "../../support/timing.js";
import { analyse, uploadVideo } from "../../support/videos.js";
import { write } from "./acts.js";
import { USER, valuesOf } from "./documents.js";
import { list, read } from "./reads.js";
import { subscription } from "./subscriptions.js";

const LIFT = "id kind weight bodyweight createdAt";
const STANDING = `rank value user { ${USER} } countedLifts { ${LIFT} }`;
const BAR_PATH = "id state percent seconds createdAt frame { thumbnailUrl } picture { url } repetitions { start { y } end { y } }";
const WHOLE_PATH = `${BAR_PATH} path { seconds x y isEstimated }`;
const CLAIM = { kind: "SQUAT", weight: 100, bodyweight: 90, sex: "MALE" };
const PLATE = { x: 90, y: 50, width: 60, height: 60 };
/** There is nothing to follow there, so the analysis ends at once. */
const BLANK = { ...PLATE, x: 0, y: 0 };

let clip;
const newVideo = async (stage, member) => uploadVideo(stage.url, member, (clip ??= await readFile(await makeClip(stage))));

/** Gives the reader one analysed video, and 200 copies of its row. */
async function withBarPaths(stage) {
  if (!stage.targets.barPath) {
    const id = await newVideo(stage, stage.members.reader);
    await analyse(stage.url, stage.members.reader, id, PLATE);
    const columns = "member_id, duration, frame_count, frame_id, width, height, state, run, percent, plate, path, picture_id, created_at";
    await stage.site.sql(`${numbers(200)} INSERT INTO bar_path (${columns}) SELECT ${columns} FROM bar_path, n`);
    stage.targets.barPath = id;
  }
  return { barPath: stage.targets.barPath };
}

const newLift = async (stage, member) => (await stage.change(member, "recordLift", CLAIM, "lift { id }")).lift.id;

const ofNewVideo = (input) => async (stage) => {
  await until("the last analysis", async () => Number(await stage.site.sql("SELECT COUNT(*) FROM bar_path WHERE state IN (2, 3)")) === 0);
  return [stage.members.friend, { barPathId: await newVideo(stage, stage.members.friend), ...input }];
};

export const liftingReads = [
  read(["oneRepMax(weight: 100, repetitions: 5)"], "epley brzycki loads { repetitions epley brzycki }"),
  read(["wilks(sex: MALE, bodyweightKg: 90, totalKg: 600)"], ""),
  ...valuesOf("StrengthMeasure").map((measure) => list([`strengthLeaderboard(by: ${measure})`], STANDING)),
  list(["strengthLeaderboard(by: WILKS, sex: FEMALE)"], STANDING),
  ...["", ", sex: MALE"].map((filter) => read([`strengthLeaderboard(first: 1${filter})`, "viewerStanding"], STANDING)),
  list(["lifts(userId: $author)"], LIFT),
  list(["lifts(userId: $reader)"], LIFT),
  read(["barPath(id: $barPath)"], WHOLE_PATH, { arrange: withBarPaths }),
  list(["barPaths"], BAR_PATH, { arrange: withBarPaths }),
];

export const liftingSubscriptions = [subscription("barPathChanged(barPathId: $barPath)", WHOLE_PATH, { arrange: withBarPaths })];

export const liftingWrites = [
  write("recordLift", `lift { ${LIFT} }`, (stage) => [stage.members.star, CLAIM]),
  write("recordLift, among the reader's many", `lift { ${LIFT} }`, (stage) => [stage.members.reader, CLAIM]),
  write("deleteLift", "deletedId", async (stage) => [stage.members.star, { liftId: await newLift(stage, stage.members.star) }]),
  write("strikeLift", `lift { ${LIFT} }`, async (stage) => [stage.members.overseer, { liftId: await newLift(stage, stage.members.friend), reason: "Too high" }]),
  write("trackBarPath", "barPath { id state }", ofNewVideo({ plate: BLANK })),
  write("deleteBarPath", "deletedId", ofNewVideo()),
];
