// A throwaway site: a fresh database, and the real binary serving it.

import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import pg from "pg";

import { binary } from "./settings.js";

export const CLUSTER_VARIABLES = ["WENDA_TEST_DATABASE_URL", "WENDA_TEST_REDIS_URL"];

const openSites = new Set();

// The runner ends a file that has timed out with a signal, and its `after` hooks never run.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, async () => {
    await Promise.allSettled([...openSites].map((site) => site.close()));
    process.exit(1);
  });
}

export class Site {
  #settings;
  #dropDatabase;
  #nodes = [];

  constructor(settings, dropDatabase) {
    this.#settings = settings;
    this.#dropDatabase = dropDatabase;
    openSites.add(this);
  }

  /** `settings` are further WENDA_ variables. */
  static async onSqlite(settings = {}) {
    return new Site({ ...settings, WENDA_DATA_DIR: await makeDataFolder() });
  }

  /** Sites can share one Redis, since each prefixes its keys and channels. */
  static async onPostgresAndRedis(settings = {}) {
    const name = `wenda_clients_${randomBytes(8).toString("hex")}`;
    await asSuperuser(`CREATE DATABASE ${name} TEMPLATE template0 ENCODING 'UTF8'`);
    const url = new URL(process.env.WENDA_TEST_DATABASE_URL);
    url.pathname = name;
    return new Site(
      {
        ...settings,
        WENDA_DATA_DIR: await makeDataFolder(),
        WENDA_DATABASE_URL: url.href,
        WENDA_REDIS_URL: process.env.WENDA_TEST_REDIS_URL,
      },
      () => asSuperuser(`DROP DATABASE ${name} WITH (FORCE)`),
    );
  }

  /** All of the site's nodes share it. */
  get dataFolder() {
    return this.#settings.WENDA_DATA_DIR;
  }

  run(...args) {
    return promisify(execFile)(binary, args, { env: this.#environment() });
  }

  /** Reaches behind the API. Resolves to the first value that a lone query returns. */
  async sql(statements) {
    const { WENDA_DATABASE_URL: url, WENDA_DATA_DIR: folder } = this.#settings;
    if (url) return Object.values((await query(url, statements)).rows?.[0] ?? {})[0];
    const args = ["-cmd", ".timeout 30000", join(folder, "wenda.db"), statements];
    return (await promisify(execFile)("sqlite3", args)).stdout.trim();
  }

  /** Resolves to the URL of the new node's API. */
  async startNode(listen = "127.0.0.1:0", flags = []) {
    const child = spawn(binary, ["--listen", listen, ...flags], {
      env: this.#environment(),
      stdio: ["ignore", "pipe", "inherit"],
    });
    await once(child, "spawn");
    this.#nodes.push({ child, exited: once(child, "exit") });
    for await (const line of createInterface(child.stdout)) {
      const address = line.match(/^wenda is listening on (\S+)$/)?.[1];
      if (address) return `http://${address}/graphql`;
    }
    throw new Error("wenda ended before it listened");
  }

  /** Of the first node. */
  async peakMemoryMib() {
    return (await memoryOf(this.#nodes[0].child)).peakMib;
  }

  /** Of the first node. */
  async residentMemoryMib() {
    return (await memoryOf(this.#nodes[0].child)).residentMib;
  }

  async stopNodes() {
    for (const { child } of this.#nodes) child.kill();
    await Promise.all(this.#nodes.map(({ exited }) => exited));
    this.#nodes = [];
  }

  async close() {
    if (!openSites.delete(this)) return;
    await this.stopNodes();
    await this.#dropDatabase?.();
    await rm(this.dataFolder, { recursive: true });
  }

  /** Without the developer's own WENDA_ settings, which may name a real site. */
  #environment() {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("WENDA_"));
    return { ...Object.fromEntries(inherited), WENDA_RATE_LIMITS: "off", ...this.#settings };
  }
}

const makeDataFolder = () => mkdtemp(join(tmpdir(), "wenda-clients-"));

/** Of a running process, on Linux. */
export async function memoryOf({ pid }) {
  const status = await readFile(`/proc/${pid}/status`, "utf8");
  const mib = (pattern) => Math.round(status.match(pattern)[1] / 1024);
  return { peakMib: mib(/VmHWM:\s*(\d+)/), residentMib: mib(/VmRSS:\s*(\d+)/) };
}

export const asSuperuser = (statement) => query(process.env.WENDA_TEST_DATABASE_URL, statement);

async function query(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return await client.query(statement);
  } finally {
    await client.end();
  }
}
