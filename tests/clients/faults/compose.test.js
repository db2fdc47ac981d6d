// What Compose makes of docker-compose.yml. It needs no Docker engine.

import assert from "node:assert/strict";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { register } from "../support/api.js";
import { needs, repository } from "../support/settings.js";
import { Rig, run } from "./rig.js";

async function services(rig, dotEnv, env = {}) {
  await copyFile(join(repository, "docker-compose.yml"), join(rig.folder, "docker-compose.yml"));
  await writeFile(join(rig.folder, ".env"), dotEnv);
  const { stdout } = await run(process.env.WENDA_TEST_COMPOSE, ["config", "--format", "json"], { cwd: rig.folder, env });
  return JSON.parse(stdout).services;
}

test("the nodes get the settings of .env, and also trust their own proxy", needs("WENDA_TEST_COMPOSE"), async (t) => {
  const settings = { WENDA_PUBLIC_URL: "https://example.com/forum/", WENDA_LANGUAGE: "zh", WENDA_REDIS_URL: "redis://other:6379" };
  const lines = Object.entries({ ...settings, WENDA_TRUSTED_PROXIES: "172.29.87.1" }).map((pair) => pair.join("="));
  const all = await services(new Rig(t), lines.join("\n"));
  for (const { environment } of [all["node-a"], all["node-b"]]) {
    assert.deepEqual(environment, { ...environment, ...settings, WENDA_TRUSTED_PROXIES: "172.29.87.2,172.29.87.1" });
  }
});

test("a node reaches PostgreSQL by its socket, with no password that could change", needs("WENDA_TEST_COMPOSE"), async (t) => {
  const rig = new Rig(t);
  const all = await services(rig, "");
  assert.deepEqual(await services(rig, "", { WENDA_DATABASE_PASSWORD: "another" }), all);
  assert.equal(all.postgres.network_mode, "none");

  const { environment, volumes } = all["node-a"];
  const { target } = volumes.find(({ source }) => all.postgres.volumes.some((theirs) => theirs.source === source));
  const postgres = await rig.postgres();
  await run("createdb", ["-h", postgres.socketFolder, "-p", String(postgres.port), "-U", "wenda", "wenda"]);
  const node = await rig.node({
    WENDA_DATABASE_URL: environment.WENDA_DATABASE_URL.replace(target, `${postgres.socketFolder}&port=${postgres.port}`),
    WENDA_TRUSTED_PROXIES: environment.WENDA_TRUSTED_PROXIES,
  });
  await register(node.url);
  assert.ok(node.log.includes(`database wenda at ${postgres.socketFolder}`), node.log);
});
