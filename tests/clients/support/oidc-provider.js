// A real OpenID provider on loopback, whose sign-in page asks only for a subject.

import { generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { text } from "node:stream/consumers";

import Provider from "oidc-provider";

import { sendPage, serve } from "./loopback.js";

const CLIENT_ID = "wenda";
// With characters that Basic authentication must encode.
const CLIENT_SECRET = `${randomBytes(16).toString("hex")}+/=:%`;
const LIFETIME = 600;
export const newKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 });
const SIGNING_KEY = newKey().privateKey;

// The provider's own page would load a web font.
const SIGN_IN_FORM = `<form method="post">
  <label>Subject <input name="subject"></label>
  <button>Allow</button> <button name="refuse">Refuse</button>
</form>`;

export class OidcProvider {
  /** While set, every request has its connection cut. */
  isDown = false;
  userinfoRequests = 0;
  /** While set, ID tokens have these claims too, as other providers' do. */
  extraClaims;
  /** Each changes the replies of one route, such as `token`, and is given Koa's context. */
  quirks = {};
  /** While set, the token endpoint refuses HTTP Basic. */
  refusesBasic = false;
  #people = new Map();
  #server;
  #provider;
  #answer;

  /** Follow with `admitClient`, once the site that needs `settings` has an address. */
  static async listen() {
    const provider = new OidcProvider();
    provider.#server = await serve((request, response) => provider.#handle(request, response));
    return provider;
  }

  get issuer() {
    return this.#server.origin;
  }

  get settings() {
    return {
      WENDA_OIDC_ISSUER: this.issuer,
      WENDA_OIDC_CLIENT_ID: CLIENT_ID,
      WENDA_OIDC_CLIENT_SECRET: CLIENT_SECRET,
      WENDA_OIDC_NAME: "Tap & <b>Room</b>",
    };
  }

  /** `claimsIn` is "userinfo" or "ID token": the only place that has a person's profile. */
  admitClient(appUrl, { claimsIn = "userinfo" } = {}) {
    const redirect = new URL("/account/oidc", appUrl).href;
    const lifetimes = ["AccessToken", "Grant", "IdToken", "Interaction", "Session"];
    this.#provider = new Provider(this.issuer, {
      clients: [{ client_id: CLIENT_ID, client_secret: CLIENT_SECRET, redirect_uris: [redirect] }],
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], profile: ["name", "preferred_username"] },
      conformIdTokenClaims: claimsIn === "userinfo",
      findAccount: (_context, sub) => ({
        accountId: sub,
        claims: (use) => {
          if (use === "userinfo") this.userinfoRequests += 1;
          const hasProfile = (use === "userinfo") === (claimsIn === "userinfo");
          return { sub, ...(hasProfile && this.#people.get(sub)) };
        },
      }),
      features: { devInteractions: { enabled: false } },
      renderError: (context, error) => void (context.body = JSON.stringify(error)),
      jwks: { keys: [SIGNING_KEY.export({ format: "jwk" })] },
      cookies: { keys: [randomBytes(16).toString("hex")] },
      ttl: Object.fromEntries(lifetimes.map((name) => [name, LIFETIME])),
    });
    this.#provider.use(async (context, next) => {
      await next();
      if (this.extraClaims && context.body?.id_token) {
        context.body.id_token = resigned(context.body.id_token, { claims: this.extraClaims });
      }
      this.quirks[context.oidc?.route]?.(context);
    });
    this.#answer = this.#provider.callback();
  }

  /** Returns the subject. Give a known one to change that person's claims. */
  addPerson(claims = {}, subject = randomBytes(8).toString("hex")) {
    this.#people.set(subject, claims);
    return subject;
  }

  /** Does what a fresh browser would, and resolves to the query that it would return with. */
  async visit(authorizationUrl, subject) {
    const cookies = new Map();
    let url = new URL(authorizationUrl);
    while (url.origin === this.issuer) {
      const response = await fetch(url, {
        redirect: "manual",
        headers: { cookie: [...cookies.values()].join("; ") },
        ...(isSignInPage(url.pathname) && {
          method: "POST",
          body: new URLSearchParams({ subject }),
        }),
      });
      for (const line of response.headers.getSetCookie()) {
        cookies.set(line.split("=")[0], line.split(";")[0]);
      }
      const [body, location] = [await response.text(), response.headers.get("location")];
      if (!location) throw new Error(`The provider answered ${response.status}: ${body}`);
      url = new URL(location, url);
    }
    return Object.fromEntries(url.searchParams);
  }

  close() {
    this.#server.close();
  }

  #handle(request, response) {
    if (this.isDown) request.socket.destroy();
    else if (this.refusesBasic && request.headers.authorization?.startsWith("Basic "))
      response.writeHead(401).end('{"error":"invalid_client"}');
    else if (!isSignInPage(request.url)) this.#answer(request, response);
    else if (request.method === "GET") sendPage(response, SIGN_IN_FORM);
    else this.#signIn(request, response);
  }

  async #signIn(request, response) {
    const form = new URLSearchParams(await text(request));
    const finish = (result) => this.#provider.interactionFinished(request, response, result);
    if (form.has("refuse")) return finish({ error: "access_denied" });

    const accountId = form.get("subject");
    const { params } = await this.#provider.interactionDetails(request, response);
    const grant = new this.#provider.Grant({ accountId, clientId: CLIENT_ID });
    grant.addOIDCScope(params.scope);
    return finish({ login: { accountId }, consent: { grantId: await grant.save() } });
  }
}

const isSignInPage = (path) => path.startsWith("/interaction/");

/** The token with more in its header and claims, signed anew. */
export function resigned(idToken, { header, claims, key = SIGNING_KEY }) {
  const merge = (part, extra) => {
    const merged = { ...JSON.parse(Buffer.from(part, "base64url")), ...extra };
    return Buffer.from(JSON.stringify(merged)).toString("base64url");
  };
  const parts = idToken.split(".");
  const signed = `${merge(parts[0], header)}.${merge(parts[1], claims)}`;
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}
