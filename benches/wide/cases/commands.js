// Shell commands, each timed from its start to its end. `serve` ends when it has answered a request.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import { spell, times } from "../../support/language.js";
import { serveForum, writeFaq } from "../../support/sources.js";
import { writeDump } from "../site/dump.js";
import { shapeOf } from "../site/shape.js";

/** `arrange` returns the arguments that follow the command's name. */
const command = (name, arrange = () => []) => ({ name: `wenda ${name}`, kind: "command", words: name.split(" "), arrange, samples: 5 });

async function deadJob({ site }) {
  await site.sql("INSERT INTO job (handler, payload, attempts) VALUES ('search', '\"Ranked\"', 13)");
  return ["--all"];
}

const archive = ({ site }) => join(site.dataFolder, "backup.zip");
/** These take as long as the site is large, so they run only with --whole-site. */
const ofWholeSite = (name, arrange) => ({ ...command(name, arrange), kind: "whole site", samples: 1 });

export const commands = [
  ofWholeSite("check"),
  ofWholeSite("backup", (stage) => [archive(stage)]),
  // Into SQLite, from either database.
  ofWholeSite("restore", (stage) => [archive(stage), "--data-dir", join(stage.site.dataFolder, "restored"), "--database-url", ""]),
  command("serve"),
  command("schema"),
  command("completions", () => ["bash"]),
  command("jobs list"),
  command("jobs retry", deadJob),
  command("jobs drop", deadJob),
  command("user create", (stage) => [`shell${stage.serial()}`]),
  command("user set-role", (stage) => [stage.spare().email, "moderator"]),
  command("user reset-password", (stage) => [stage.spare().email]),
  command("words import", async (stage) => {
    const file = join(stage.site.dataFolder, "words.txt");
    await writeFile(file, times(100, () => `z${spell(stage.serial())}z`).join("\n"));
    return [file];
  }),
  command("seed", (_, sample) => ["--questions", String(40 * (sample + 1))]),
  command("import stackexchange", (stage) => {
    const folder = join(stage.site.dataFolder, "dump");
    writeDump(folder, { ...shapeOf(100), bigThread: null }, stage.serial());
    return [folder, "--site", "example.org"];
  }),
  command("import file", async (stage) => {
    const file = join(stage.site.dataFolder, "faq.csv");
    await writeFaq(file, 100, stage.serial());
    return [file];
  }),
  command("import crawl", async (stage) => {
    const recipe = join(stage.site.dataFolder, "recipe.toml");
    stage.after((await serveForum(recipe, 100, stage.serial())).close);
    return [recipe];
  }),
];
