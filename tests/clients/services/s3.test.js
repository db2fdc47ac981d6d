// Storage that is like S3 but lacks its extras, and the places that credentials come from.
// Every source of credentials is a mock on loopback, and each node is told where it is.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";

import { eventually, Rig } from "../faults/rig.js";
import { mutate, register } from "../support/api.js";
import { serve } from "../support/loopback.js";
import { serveTls } from "./tls.js";

const GIF = Buffer.from("R0lGODlhAQABAIAAAP///wAAACwAAAAAAQABAAACAkQBADs=", "base64");
const OWN_KEY = { WENDA_S3_KEY_ID: "own", WENDA_S3_SECRET: "secret" };

const temporary = (source) => ({
  AccessKeyId: source,
  SecretAccessKey: "secret",
  Token: `${source}-session`,
  Expiration: "2999-01-01T00:00:00Z",
});

/** A bucket at `root`. It has only GET, PUT and DELETE of one file, and notes who signed each. */
async function bucketAt(t, root) {
  const [files, signers] = [new Map(), new Set()];
  const server = await serve(async (request, response) => {
    const { method, url, headers } = request;
    const body = await buffer(request);
    const refuse = (status, code) => response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);
    const [, key, region] = headers.authorization.match(/Credential=(\w+)\/\d+\/([\w-]+)/);
    signers.add([key, region, headers["x-amz-security-token"] ?? "-"].join(" "));
    response.setHeader("etag", '"1"').setHeader("last-modified", new Date().toUTCString());

    if (!url.startsWith(`${root}/`)) return refuse(404, "NoSuchBucket");
    if (url.includes("?")) return refuse(501, "NotImplemented");
    if (method === "GET" && !files.has(url)) return refuse(404, "NoSuchKey");
    if (method === "PUT") files.set(url, body);
    if (method === "DELETE") files.delete(url);
    response.end(method === "GET" ? files.get(url) : undefined);
  });
  t.after(server.close);
  return { url: server.origin + root, files, signers };
}

/** Stands for an instance's metadata service, and for a container's. */
async function credentialService(t) {
  const roles = "/latest/meta-data/iam/security-credentials/";
  const server = await serve(({ method, url, headers }, response) => {
    const hasToken = headers["x-aws-ec2-metadata-token"] === "imds-token";
    if (method === "PUT" && url === "/latest/api/token") response.end("imds-token");
    else if (hasToken && url === roles) response.end("role");
    else if (hasToken && url === `${roles}role`) response.end(JSON.stringify(temporary("instance")));
    else if (url === "/pod" && headers.authorization === "proof") response.end(JSON.stringify(temporary("container")));
    else response.writeHead(401).end();
  });
  t.after(server.close);
  return server.origin;
}

async function open(t, root = "/bucket") {
  const [rig, bucket, credentials] = [new Rig(t), await bucketAt(t, root), await credentialService(t)];
  const proofFile = join(rig.folder, "proof");
  writeFileSync(proofFile, "proof");
  const start = (settings) =>
    rig.node({ WENDA_S3_URL: bucket.url, AWS_EC2_METADATA_SERVICE_ENDPOINT: `${credentials}/`, ...settings });
  return { rig, bucket, credentials, proofFile, start };
}

async function upload(node) {
  const { token } = await register(node.url);
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(new URL("/uploads", node.url), { method: "POST", headers, body: GIF });
  assert.equal(response.status, 201);
  return { token, ...(await response.json()) };
}

for (const [style, root, prefix] of [
  ["the path", "/bucket", "/forum"],
  ["the host", "", ""],
  ["the host, with a prefix", "", "/forum"],
]) {
  test(`files are stored, served and deleted in a bucket named by ${style}`, async (t) => {
    const { bucket, start } = await open(t, root);
    const node = await start({ ...OWN_KEY, WENDA_S3_URL: bucket.url + prefix });
    const { url, token } = await upload(node);
    const name = url.split("/").at(-1);
    assert.deepEqual(bucket.files.get(`${root}${prefix}/${name.slice(0, 2)}/${name}`), GIF);
    assert.deepEqual(await buffer((await fetch(url)).body), GIF);

    await mutate(node.url, token, { field: "deleteUpload", input: { url } });
    await eventually("only the site's mark", () => bucket.files.size === 1);
  });
}

const container = ({ credentials, proofFile }) => ({
  AWS_CONTAINER_CREDENTIALS_FULL_URI: `${credentials}/pod`,
  AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE: proofFile,
});

async function webIdentity({ rig, proofFile }, t) {
  const certificate = await rig.certificate();
  const sts = await serveTls(t, certificate, (request, response) => {
    const query = new URL(request.url, "https://sts").searchParams;
    if (query.get("WebIdentityToken") !== "proof" || query.get("RoleArn") !== "role") return response.writeHead(403).end();
    const { Token: SessionToken, ...rest } = temporary("web");
    const fields = Object.entries({ SessionToken, ...rest }).map(([name, value]) => `<${name}>${value}</${name}>`);
    const result = `<AssumeRoleWithWebIdentityResult><Credentials>${fields.join("")}</Credentials></AssumeRoleWithWebIdentityResult>`;
    response.end(`<AssumeRoleWithWebIdentityResponse>${result}</AssumeRoleWithWebIdentityResponse>`);
  });
  return { AWS_WEB_IDENTITY_TOKEN_FILE: proofFile, AWS_ROLE_ARN: "role", AWS_ENDPOINT_URL_STS: sts, SSL_CERT_FILE: certificate.authority };
}

const variables = () => ({ AWS_ACCESS_KEY_ID: "variable", AWS_SECRET_ACCESS_KEY: "secret", AWS_SESSION_TOKEN: "given" });

test("each source of credentials works, and wins over those below it", async (t) => {
  const site = await open(t);
  const settings = { AWS_REGION: "eu-west-1", AWS_ACCESS_KEY_ID: "", AWS_ENDPOINT_URL_S3: site.credentials };
  for (const [source, signer] of [
    [() => ({}), "instance eu-west-1 instance-session"],
    [container, "container eu-west-1 container-session"],
    [webIdentity, "web eu-west-1 web-session"],
    [variables, "variable eu-west-1 given"],
    [() => OWN_KEY, "own us-east-1 -"],
  ]) {
    site.bucket.signers.clear();
    const node = await site.start(Object.assign(settings, await source(site, t)));
    await upload(node);
    assert.deepEqual([...site.bucket.signers], [signer]);
    await node.stop();
  }
});

test("a node does not start with half a source of credentials, or without its bucket", async (t) => {
  const { bucket, credentials, proofFile, start } = await open(t);
  for (const [settings, message] of [
    [{ WENDA_S3_KEY_ID: "own" }, /needs WENDA_S3_SECRET/],
    [{ AWS_WEB_IDENTITY_TOKEN_FILE: proofFile }, /needs AWS_ROLE_ARN/],
    [{ AWS_CONTAINER_CREDENTIALS_FULL_URI: `${credentials}/pod` }, /needs AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE/],
    [{ AWS_EC2_METADATA_DISABLED: "true" }, /no credentials/],
    [{ ...OWN_KEY, WENDA_S3_URL: `${bucket.url}-misspelt` }, /NoSuchBucket/],
  ]) {
    await assert.rejects(start(settings), message);
  }
});
