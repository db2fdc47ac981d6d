// For the tests of the lifting module.

import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export const LIFTING_ON = { WENDA_LIFTING: "on" };

/** An unoptimised server follows a plate at a few frames a second. */
export const ANALYSIS_DEADLINE = { timeout: 240_000 };

/** Resolves to the path of a folder that lasts as long as the test `t`. */
export async function folderFor(t) {
  const folder = await mkdtemp(join(tmpdir(), "wenda-lifting-"));
  t.after(() => rm(folder, { recursive: true }));
  return folder;
}

/**
 * Resolves to the path of a clip of 3 seconds at 240x320. A dark disc of radius 30 starts at
 * (120, 80), and twice goes down 140 pixels and up again.
 */
export async function makeClip(t) {
  const path = join(await folderFor(t), "clip.mp4");
  const distance = "hypot(X-120,Y-150+70*cos(2*PI*T/1.45))";
  const disc = `geq=lum='if(between(${distance},6,30),35,205)':cb=128:cr=128`;
  const source = `color=size=240x320:rate=20:duration=3,format=yuv420p,${disc}`;
  await promisify(execFile)("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", source, path]);
  return path;
}
