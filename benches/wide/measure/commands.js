import { memoryOf } from "../../../tests/clients/support/site.js";
import { time } from "../../support/timing.js";
import { GREETING } from "../../support/transports.js";
import { sampling } from "./results.js";

const SECONDS = 1.5;

/** The peak is the kernel's high-water mark, as last read before the command ended. */
export async function runCommand(site, args, input = "") {
  const [started, running] = [performance.now(), site.run(...args)];
  running.child.stdin.end(input);
  let peakMib = 0;
  const watch = setInterval(() => memoryOf(running.child).then((memory) => (peakMib = memory.peakMib), () => {}), 20);
  const { stdout } = await running.finally(() => clearInterval(watch));
  return { milliseconds: performance.now() - started, peakMib, stdout };
}

async function timeStart(stage) {
  await stage.site.stopNodes();
  return time(async () => {
    await stage.restart();
    await stage.ask(null, GREETING);
  });
}

export async function measureCommands(stage, commands, results) {
  for (const command of commands) {
    await results.attempt(command, async () => {
      for (const sample of sampling(SECONDS, command.samples)) {
        const args = [...command.words, ...(await command.arrange(stage, sample))];
        results.add(command, {}, args[0] === "serve" ? await timeStart(stage) : await time(() => stage.site.run(...args)));
      }
    });
  }
}
