// Real processes on loopback, which a test may kill. All end with their rig.

import { execFile, execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { binary } from "../support/settings.js";

export const run = promisify(execFile);

// So that `exit` handlers run when the runner ends a file that has timed out.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

export async function eventually(what, hasHappened, seconds = 60) {
  const deadline = Date.now() + seconds * 1000;
  while (!(await hasHappened())) {
    if (Date.now() > deadline) throw new Error(`Never saw: ${what}`);
    await sleep(50);
  }
}

const succeeds = (attempt) => attempt.then(() => true, () => false);
const takenPorts = new Set();

/** Below the range that the system hands out, so that it stays free while its server is down. */
export async function freePort() {
  for (;;) {
    const port = randomInt(10_000, 20_000);
    if (takenPorts.has(port)) continue;
    takenPorts.add(port);
    const probe = createServer().listen(port, "127.0.0.1");
    if (await succeeds(once(probe, "listening"))) return once(probe.close(), "close").then(() => port);
  }
}

export async function accepts(port) {
  const probe = connect(port, "127.0.0.1");
  await once(probe, "connect").finally(() => probe.destroy());
}

class Daemon {
  log = "";
  #launch;
  #isReady;
  #exited;

  constructor([command, ...args], options, isReady) {
    this.#launch = () => spawn(command, args.map(String), { stdio: ["ignore", "pipe", "pipe"], ...options });
    this.#isReady = async () => {
      if (this.child.exitCode !== null) throw new Error(`${command} ended:\n${this.log.slice(-2000)}`);
      return succeeds(isReady());
    };
  }

  async start() {
    this.child = this.#launch();
    this.#exited = once(this.child, "close");
    for (const output of [this.child.stdout, this.child.stderr]) output.on("data", (text) => (this.log += text));
    await eventually("a start", this.#isReady);
    return this;
  }

  /** Resolves to the exit code. */
  async stop(signal = "SIGTERM") {
    this.child.kill(signal);
    return (await this.#exited)[0];
  }
}

export class Rig {
  folder = mkdtempSync(join(tmpdir(), "wenda-faults-"));
  #endings = [];

  /** Ends with the test. */
  constructor(t) {
    chmodSync(this.folder, 0o777);
    const end = () => this.#endings.splice(0).reverse().map(([daemon, signal]) => daemon.stop(signal));
    process.once("exit", end);
    t.after(async () => {
      await Promise.all(end());
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  /** `ending` must be a signal that takes its children with it. */
  start(command, isReady, { ending = "SIGKILL", ...options } = {}) {
    const daemon = new Daemon(command, { cwd: this.folder, ...options }, isReady);
    this.#endings.push([daemon, ending]);
    return daemon.start();
  }

  async postgres(...settings) {
    const versions = "/usr/lib/postgresql";
    const tool = (name) => join(versions, readdirSync(versions).at(-1), "bin", name);
    const [port, data] = [await freePort(), join(this.folder, "postgres")];
    await run(tool("initdb"), ["-D", data, "-U", "wenda", "-A", "trust", "-E", "UTF8", "-N"], { cwd: this.folder, ...postgresUser() });
    const command = [tool("postgres"), "-D", data, "-p", port, "-k", data, "-h", "127.0.0.1", ...settings.flatMap((each) => ["-c", each])];
    const isReady = () => run(tool("pg_isready"), ["-h", "127.0.0.1", "-p", String(port)]);
    const daemon = await this.start(command, isReady, { ending: "SIGQUIT", ...postgresUser() });
    return Object.assign(daemon, { port, url: `postgres://wenda@127.0.0.1:${port}/postgres`, socketFolder: data });
  }

  /** With its default settings, which include session mode. */
  async pgbouncer(postgres) {
    const [port, file, users] = [await freePort(), join(this.folder, "pgbouncer.ini"), join(this.folder, "users.txt")];
    writeFileSync(users, '"wenda" "secret"\n');
    const own = ["listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir =", `auth_file = ${users}`];
    writeFileSync(file, ["[databases]", `* = host=127.0.0.1 port=${postgres.port}`, "[pgbouncer]", ...own, ""].join("\n"));
    const daemon = await this.start(["/usr/sbin/pgbouncer", file], () => accepts(port), postgresUser());
    return Object.assign(daemon, { url: `postgres://wenda:secret@127.0.0.1:${port}/postgres` });
  }

  async redis({ program = "redis-server", before = [], after = [] } = {}) {
    const port = await freePort();
    const cli = async (...words) => (await run("redis-cli", ["-p", port, ...words].map(String))).stdout.trim();
    const command = [program, ...before, "--bind", "127.0.0.1", "--port", port, "--dir", mkdtempSync(join(this.folder, "redis-")), ...after];
    return Object.assign(await this.start(command, () => cli("ping")), { port, cli, url: `redis://127.0.0.1:${port}` });
  }

  /** `settings` are WENDA_ variables. All of a rig's nodes share one data folder. */
  async node(settings = {}) {
    const [port, metricsPort] = [await freePort(), await freePort()];
    const env = {
      PATH: process.env.PATH,
      WENDA_DATA_DIR: join(this.folder, "wenda"),
      WENDA_LISTEN: `127.0.0.1:${port}`,
      WENDA_METRICS_LISTEN: `127.0.0.1:${metricsPort}`,
      WENDA_RATE_LIMITS: "off",
      ...settings,
    };
    const text = async (url) => (await fetch(url)).text();
    // A write past a limit on file size then fails, as on a full disk, and does not end the process.
    const command = ["sh", "-c", `trap '' XFSZ; exec "$0"`, binary];
    return Object.assign(await this.start(command, () => text(`http://127.0.0.1:${port}/healthz`), { env }), {
      port,
      url: `http://127.0.0.1:${port}/graphql`,
      shell: async (...args) => (await run(binary, args, { env })).stdout,
      metric: async (name) => Number((await text(`http://127.0.0.1:${metricsPort}/metrics`)).match(new RegExp(`^wenda_${name} (.+)`, "m"))?.[1]),
    });
  }

  /** A certificate for 127.0.0.1, and the authority that signed it. PostgreSQL may read the key. */
  async certificate() {
    const [authority, certificate, key] = ["authority.pem", "certificate.pem", "key.pem"].map((name) => join(this.folder, name));
    const make = (...args) =>
      run("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-noenc", "-days", "1", ...args], { cwd: this.folder, ...postgresUser() });
    await make("-subj", "/CN=Test authority", "-out", authority, "-keyout", "authority.key");
    const extensions = ["subjectAltName=IP:127.0.0.1", "basicConstraints=CA:FALSE"].flatMap((each) => ["-addext", each]);
    await make("-subj", "/CN=127.0.0.1", "-CA", authority, "-CAkey", "authority.key", ...extensions, "-out", certificate, "-keyout", key);
    return { authority, certificate, key };
  }
}

/** PostgreSQL and PgBouncer refuse to run as root. */
function postgresUser() {
  const id = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  return process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
}
