import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import tls from "node:tls";

/** A mock mail server after RFC 5321, 3207 and 4954. `refusal` may give a reply for an address. */
export async function mailServer(t, { certificate, refusal = () => "" } = {}) {
  const seen = { mails: [], logins: [] };
  function converse(socket, isSecure) {
    let [held, state, to] = ["", "", ""];
    const say = (reply) => socket.write(`${reply}\r\n`);
    const obey = (line) => {
      const [was, verb] = [state, line.split(" ")[0]];
      state = "";
      if (was === "DATA") return seen.mails.push({ to, text: line, isSecure }), say("250 queued");
      if (was === "AUTH") return seen.logins.push(atob(line).split("\0").slice(1)), say("235 accepted");
      if (verb === "EHLO") return say(`250-mock\r\n${certificate && !isSecure ? "250-STARTTLS\r\n" : ""}250 AUTH PLAIN`);
      if (verb === "RCPT") return say(refusal((to = line.match(/<(.*)>/)[1])) || "250 ok");
      if (verb === "QUIT") return socket.end("221 bye\r\n");
      if (verb === "DATA" || verb === "AUTH") return say((state = verb) === "DATA" ? "354 go on" : "334 ");
      if (verb !== "STARTTLS") return say("250 ok");
      socket.removeAllListeners("data");
      say("220 go on");
      converse(new tls.TLSSocket(socket, { isServer: true, cert: fs.readFileSync(certificate.crt), key: fs.readFileSync(certificate.key) }), true);
    };
    socket.on("error", () => {}).on("data", (bytes) => {
      held += bytes;
      const ending = state === "DATA" ? "\r\n.\r\n" : "\r\n";
      if (!held.endsWith(ending)) return;
      obey(held.slice(0, -ending.length));
      held = "";
    });
  }
  const server = net.createServer((socket) => (socket.write("220 mock\r\n"), converse(socket, false))).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return { ...seen, url: `smtp://127.0.0.1:${server.address().port}` };
}
