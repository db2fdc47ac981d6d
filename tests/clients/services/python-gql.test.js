import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Rig, run } from "../faults/rig.js";
import { ask, register } from "../support/api.js";
import { EVENT_DEADLINE, needs } from "../support/settings.js";

test("Python's gql subscribes with its defaults", needs("WENDA_TEST_PYTHON"), async (t) => {
  const { url } = await new Rig(t).node();
  const question = await ask(url, await register(url));
  const script = [join(import.meta.dirname, "subscribe.py"), url.replace("http", "ws"), question];
  const { stdout } = await run(process.env.WENDA_TEST_PYTHON, script, EVENT_DEADLINE);
  assert.match(stdout, /^(\{"viewerCount": \d\}\n){2}$/);
});
