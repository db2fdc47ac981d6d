// Times the upload and analysis of videos, and reads of the feed meanwhile:
//   node bar-path.js [--only PATTERN] [--seconds N]   on clips that it makes, whose path is known
//   node bar-path.js VIDEO X Y WIDTH HEIGHT           the box is in the first frame, shrunk to at most 1,280 pixels a side
// It uses PostgreSQL and Redis if the two WENDA_TEST_ URLs are set, and otherwise SQLite.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";

import { register, request } from "../tests/clients/support/api.js";
import { LIFTING_ON } from "../tests/clients/support/lifting.js";
import { openSite, untilIdle } from "./support/sites.js";
import { quantile, time } from "./support/timing.js";
import { withClient } from "./support/transports.js";
import { analyse, uploadVideo } from "./support/videos.js";
import { QUESTION } from "./wide/cases/documents.js";

/** Not ultrafast, which leaves out CABAC and deblocking, and so decodes much faster than a phone's video. */
const H264 = "-c:v libx264 -preset superfast";
const HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=error";
const CLIPS = {
  "H.264 720p30": { codec: H264, height: 720, rate: 30, megabits: 8, seconds: 10 },
  "H.264 1080p30": { codec: H264, height: 1080, rate: 30, megabits: 16, seconds: 10 },
  "H.264 1080p60": { codec: H264, height: 1080, rate: 60, megabits: 24, seconds: 10 },
  "HEVC 1080p30": { codec: HEVC, height: 1080, rate: 30, megabits: 8, seconds: 10 },
  "HEVC 4K30": { codec: HEVC, height: 2160, rate: 30, megabits: 25, seconds: 4 },
};
/** Lengths are shares of the frame's height. */
const PLATE = { diameter: 0.25, x: 0.9, y: 0.5, sway: 0.03, dip: 0.25, radiansASecond: 2.5, hiddenSeconds: 0.3 };
const IDLE_MS = 3000;
const READ_PAUSE_MS = 5;

function centreAt(seconds, height) {
  const angle = PLATE.radiansASecond * seconds;
  return { x: height * (PLATE.x + PLATE.sway * Math.sin(angle)), y: height * (PLATE.y - PLATE.dip * Math.cos(angle)) };
}

/** The ground and the plate are each drawn once. The plate is hidden as it first nears the bottom. */
async function makeClip(file, { codec, height, rate, megabits, seconds }) {
  const { diameter, x, y, sway, dip, radiansASecond, hiddenSeconds } = PLATE;
  const still = (size, filters) => `color=gray:size=${size}:rate=${rate},trim=end_frame=1,${filters},loop=-1:1,setpts=N/${rate}/TB`;
  const [radius, side, angle] = ["hypot(X-128,Y-128)", height * diameter, `${radiansASecond}*t`];
  const face = `if(lt(${radius},20),210,55+25*sin(${radius}/6)+20*sin(5*atan2(Y-128,X-128)))`;
  const hidden = `between(t,${2 / radiansASecond},${2 / radiansASecond + hiddenSeconds})`;
  const graph = `
    ${still("96x54", `noise=c0s=100:c1s=30:c2s=30,scale=${(height * 16) / 9}:${height},format=yuv420p`)} [ground];
    ${still("256x256", `format=yuva444p,geq=lum='${face}':cb=140:cr=120:a='255*lt(${radius},128)',scale=${side}:${side},format=yuva420p`)} [plate];
    [ground][plate] overlay=x='H*(${x}+${sway}*sin(${angle}))-w/2':y='H*(${y}-${dip}*cos(${angle}))-h/2',
    drawbox=x=ih*${x - diameter}:w=ih*${2 * diameter}:color=tan:t=fill:enable='${hidden}', noise=alls=8:allf=t`;
  const output = `-t ${seconds} -r ${rate} ${codec} -b:v ${megabits}M -maxrate ${megabits}M -bufsize ${megabits}M`;
  await promisify(execFile)("ffmpeg", ["-v", "error", "-y", "-filter_complex", graph, ...output.split(" "), file]);
}

function boxOfClip({ height }) {
  const [{ x, y }, side] = [centreAt(0, height), Math.round(height * PLATE.diameter)];
  return { x: Math.round(x - side / 2), y: Math.round(y - side / 2), width: side, height: side };
}

function meanError(path, { height }) {
  const errors = path.map(({ seconds, x, y }) => Math.hypot(x - centreAt(seconds, height).x, y - centreAt(seconds, height).y));
  return errors.reduce((sum, error) => sum + error) / errors.length;
}

/** Resolves to the median and p99 of the reads made until `work` ends. */
const readFeedDuring = (url, { token }, work) => withClient("http", url, token, async (client) => {
  const spent = [];
  let isOver = false;
  async function read() {
    for (; !isOver; await sleep(READ_PAUSE_MS)) spent.push(await time(() => client.ask(`{ questions { nodes { ${QUESTION} } } }`)));
  }
  await Promise.all([read(), work().finally(() => (isOver = true))]);
  return `${quantile(spent, 0.5).toFixed(1)} / ${quantile(spent, 0.99).toFixed(1)} (${spent.length})`;
});

/** With no `box`, the file is one of the clips. */
async function measure(url, member, file, box) {
  const bytes = await readFile(file);
  let id, analysisMs;
  const uploadMs = await time(async () => (id = await uploadVideo(url, member, bytes)));
  const read = async (selection) =>
    (await request(url, `query ($id: ID!) { barPath(id: $id) { ${selection} } }`, { variables: { id }, token: member.token })).barPath;
  const { seconds, frame } = await read("seconds frame { height }");
  const plate = box ?? boxOfClip(frame);

  const idle = await readFeedDuring(url, member, () => sleep(IDLE_MS));
  const busy = await readFeedDuring(url, member, async () => (analysisMs = await time(() => analyse(url, member, id, plate))));
  const { path, repetitions } = await read("path { seconds x y } repetitions { __typename }");
  const rounded = (value, digits) => Number(value.toFixed(digits));
  return {
    seconds: rounded(seconds, 1),
    MiB: rounded(bytes.length / 2 ** 20, 1),
    "upload, ms": Math.round(uploadMs),
    "times play speed": rounded((seconds * 1000) / analysisMs, 2),
    ...(!box && { "error / box width": rounded(meanError(path, frame) / plate.width, 3) }),
    repetitions: repetitions.length,
    "feed, idle": idle,
    "feed, meanwhile": busy,
  };
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: "string", default: "" }, seconds: { type: "string" } } });
const [video, [x, y, width, height]] = [positionals[0], positionals.slice(1).map(Number)];
const names = video ? [basename(video)] : Object.keys(CLIPS).filter((name) => new RegExp(values.only).test(name));
assert(!video || [x, y, width, height].every(Number.isInteger), "A video needs its box: X Y WIDTH HEIGHT.");
assert(!values.seconds || values.seconds >= 1, "--seconds takes a number, from 1 up.");
assert(names.length > 0, `--only matches none of ${Object.keys(CLIPS).join(", ")}.`);

const [site, results] = [await openSite(LIFTING_ON), {}];
try {
  await site.run("seed", "--questions", "40");
  const url = await site.startNode();
  const member = await register(url);
  await untilIdle(site);
  for (const name of names) {
    const file = video ?? join(site.dataFolder, "clip.mp4");
    if (!video) await makeClip(file, { ...CLIPS[name], seconds: values.seconds ?? CLIPS[name].seconds });
    try {
      results[name] = await measure(url, member, file, video && { x, y, width, height });
    } catch (error) {
      console.error(`FAILED ${name}: ${error.message}`);
      process.exitCode = 1;
    }
  }
} finally {
  await site.close();
}
console.log("Reads of the feed are median / p99 in ms (samples).");
console.table(results);
