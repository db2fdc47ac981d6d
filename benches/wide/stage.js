// A copy of a kept site, with what the cases need: members who are signed in, targets, and mock services.

import { json } from "node:stream/consumers";

import { LIFTING_ON } from "../../tests/clients/support/lifting.js";
import { serve } from "../../tests/clients/support/loopback.js";
import { OidcProvider } from "../../tests/clients/support/oidc-provider.js";
import { globalId, signIn } from "../support/sites.js";
import { HttpClient } from "../support/transports.js";
import { mutationOf, payloadOf } from "./cases/documents.js";
import { targetsOf } from "./cases/targets.js";
import { PASSWORD, SPARES } from "./site/shape.js";

/** Links and redirects lead here, and are never followed. */
const APP_URL = "https://wenda.example";

export class Stage {
  site;
  url;
  provider;
  targets;
  /** By name: overseer, reader, friend and star. */
  members = {};
  /** The last one that was sent to each number. */
  phoneCodes = new Map();
  #gateway;
  #spares;
  #clients = new Map();
  #cleanUps = [];
  #serial = 0;

  async open(kept, seed) {
    this.provider = await OidcProvider.listen();
    this.provider.admitClient(APP_URL);
    this.#gateway = await serve(async (request, response) => {
      const { to, code } = await json(request);
      this.phoneCodes.set(to, code);
      response.end();
    });
    this.site = await kept.openCopy({ ...this.provider.settings, ...LIFTING_ON, WENDA_APP_URL: APP_URL, WENDA_SMS_URL: this.#gateway.origin });
    this.targets = targetsOf(kept.marks, seed);
    await this.#signIn(kept.marks);
  }

  async #signIn({ admin, reader, friend, star, firstFan }) {
    await this.site.sql(`INSERT INTO credential (member_id) VALUES (${star});
      UPDATE credential SET password_hash = (SELECT password_hash FROM credential WHERE member_id = ${admin})
      WHERE member_id = ${star} OR member_id BETWEEN ${firstFan} AND ${firstFan + SPARES - 1}`);
    const member = (id, token) => ({ id: globalId("User", id), token, password: PASSWORD });
    for (const [name, id] of Object.entries({ overseer: admin, reader, friend, star })) {
      this.members[name] = member(id, (await signIn(this.site, id, 1))[0]);
    }
    this.#spares = (await signIn(this.site, firstFan, SPARES)).map((token, index) => ({
      ...member(firstFan + index, token),
      email: `fan${index + 1}@example.com`,
    }));
  }

  async restart() {
    await this.#stop();
    this.url = await this.site.startNode();
  }

  /** A member whom no other sample has used. */
  spare() {
    if (this.#spares.length === 0) throw new Error("The spare members are used up.");
    return this.#spares.pop();
  }

  /** A number that no other sample has had. */
  serial() {
    return ++this.#serial;
  }

  /** One of a list of targets, and the next one next time. */
  any(target) {
    return this.targets[target][this.serial() % this.targets[target].length];
  }

  /** An untimed request. `member` is null for a visitor. */
  ask(member, document, variables) {
    const token = member?.token;
    if (!this.#clients.has(token)) this.#clients.set(token, new HttpClient(this.url, token));
    return this.#clients.get(token).ask(document, variables);
  }

  /** An untimed mutation. */
  async change(member, field, input, selection) {
    return payloadOf(await this.ask(member, mutationOf(field, selection), { input }));
  }

  /** Runs `cleanUp` when the stage closes, as a test's `after` does. */
  after(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  hangUp() {
    for (const client of this.#clients.values()) client.close();
    this.#clients.clear();
  }

  async #stop() {
    this.hangUp();
    await this.site?.stopNodes();
  }

  async close() {
    await this.#stop();
    await this.site?.close();
    this.#gateway?.close();
    this.provider?.close();
    for (const cleanUp of this.#cleanUps) await cleanUp();
  }
}
