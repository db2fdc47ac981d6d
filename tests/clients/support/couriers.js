// A text-message gateway and a mail server on loopback, which keep what they are sent.

import { EventEmitter, once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

import { serve } from "./loopback.js";
import { EVENT_DEADLINE } from "./settings.js";

/** It refuses French numbers, and fails at German ones. */
export async function smsGateway() {
  const codes = new Map();
  const server = await serve(async (request, response) => {
    const { to, code } = await json(request);
    codes.set(to, code);
    response.writeHead({ "+33": 422, "+49": 500 }[to.slice(0, 3)] ?? 200).end();
  });
  return {
    settings: { WENDA_SMS_URL: server.origin },
    lastCodeFor: (phone) => codes.get(phone),
    close: server.close,
  };
}

/** It refuses any address that starts with `nobody@`. */
export async function mailServer() {
  const [mails, arrivals] = [[], new EventEmitter()];
  const server = createServer((socket) => {
    const say = (reply) => socket.write(`${reply}\r\n`);
    let mail = null;
    say("220 ready");
    createInterface({ input: socket, crlfDelay: Infinity })
      .on("error", () => socket.destroy())
      .on("line", (line) => {
        if (mail === null) {
          if (line === "DATA") mail = "";
          if (line.startsWith("RCPT TO:<nobody@")) return say("550 5.1.1 No such user");
          say({ DATA: "354 go on", QUIT: "221 bye" }[line] ?? "250 ok");
        } else if (line === ".") {
          // Enough of quoted-printable to make a link whole again.
          mails.push(mail.replaceAll("=\n", "").replaceAll("=3D", "="));
          arrivals.emit("mail");
          mail = null;
          say("250 ok");
        } else {
          mail += `${line}\n`;
        }
      });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    settings: {
      WENDA_SMTP_URL: `smtp://127.0.0.1:${server.address().port}`,
      WENDA_MAIL_FROM: "wenda@example.com",
    },
    /** Waits for the next mail, and resolves to its link. */
    async nextLink() {
      const signal = AbortSignal.timeout(EVENT_DEADLINE.timeout);
      if (mails.length === 0) await once(arrivals, "mail", { signal });
      return mails.shift().match(/^http\S+#token=\S+$/m)[0];
    },
    close: () => server.close(),
  };
}
