// Debian's nginx on loopback, set up as docs/operations.md says.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { repository } from "../support/settings.js";
import { accepts, freePort, run } from "./rig.js";

const read = (file) => readFile(join(repository, file), "utf8");

/** Debian's own nginx.conf, after the manual's change to it. */
async function mainFile(rig, site) {
  const file = join(rig.folder, "nginx.conf");
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${rig.folder}/${kind};`);
  const debian = (await readFile("/etc/nginx/nginx.conf", "utf8"))
    // Or a machine with many cores would pass for that alone.
    .replace("worker_processes auto;", "worker_processes 1;")
    .replace("/run/nginx.pid", join(rig.folder, "nginx.pid"))
    .replaceAll("/var/log/nginx", rig.folder)
    .replace("include /etc/nginx/conf.d/*.conf;", folders.join(" "))
    .replace("include /etc/nginx/sites-enabled/*;", () => site);
  await writeFile(file, debian);
  const [, change] = (await read("docs/operations.md")).match(/^(sed -i .*) \/etc\/nginx\/nginx.conf$/m);
  await run("sh", ["-c", `${change} "$0"`, file]);
  return file;
}

/** It also listens without TLS, since `fetch` takes no certificate. */
export async function startProxy(rig, nodes, { path = "/", securePort } = {}) {
  const [{ authority, certificate, key }, plain, secure, redirect] = [await rig.certificate(), await freePort(), securePort ?? (await freePort()), await freePort()];
  const site = (await read("deploy/nginx-site.conf"))
    .replace("server 127.0.0.1:8000 max_fails=0;", nodes.map(({ port }) => `server 127.0.0.1:${port} max_fails=0;`).join(" "))
    .replaceAll(/ *listen \[::\].*/g, "")
    .replace("listen 80;", `listen 127.0.0.1:${redirect};`)
    .replace("listen 443 ssl http2;", `listen 127.0.0.1:${secure} ssl http2; listen 127.0.0.1:${plain};`)
    .replace(/\S+fullchain.pem/, certificate)
    .replace(/\S+privkey.pem/, key)
    .replace("/var/log/nginx/wenda.log", join(rig.folder, "wenda.log"))
    .replace("location / {", `location ${path} {`);
  // systemd starts a service with this limit on open files.
  const command = ["sh", "-c", 'ulimit -Sn 1024; exec /usr/sbin/nginx -e stderr -g "daemon off;" -c "$0"', await mainFile(rig, site)];
  await rig.start(command, () => accepts(plain), { ending: "SIGTERM" });
  return { url: `http://127.0.0.1:${plain}${path}graphql`, secureOrigin: `https://127.0.0.1:${secure}`, authority };
}
