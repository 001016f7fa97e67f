import { failed } from "../../base/errors.ts";
import { userIdOf } from "../../os/process/account.ts";
import { attachedClients, findClient } from "../clients/find.ts";
import { messagesOf } from "../clients/messages.ts";
import { killServer as kill } from "../clients/server-life.ts";
import { type Call, defineCommand } from "../command.ts";
import { expand } from "../formats/expand.ts";
import { shortTime } from "../formats/modifiers.ts";
import { jobsOf } from "../jobs.ts";
import { closeSessionsMadeAsTmux } from "../tree/sessions.ts";

export const startServer = defineCommand({
  name: "start-server",
  alias: "start",
  summary: "Start the server if it is not running, and do nothing else.",
  flags: "",
  operands: [0, 0],
  usage: "",
  run(): void {
    // The command line has started it.
  },
});

export const killServer = defineCommand({
  name: "kill-server",
  summary: "End the server, with its sessions and its clients.",
  flags: "",
  operands: [0, 0],
  usage: "",
  run({ server, client }): void {
    if (server.host.isGuest) closeSessionsMadeAsTmux(server, [...server.sessions.values()]);
    else kill(server, client);
  },
});

export const serverAccess = defineCommand({
  name: "server-access",
  summary: "List the other users who may connect. In girih there are never any.",
  flags: "adlrw",
  operands: [0, 1],
  usage: "[-adlrw] [-t target-pane] [user]",
  run({ server, flags, operands, scope }): void {
    if (flags.has("l")) return;
    if (operands[0] === undefined) throw failed("missing user argument");
    const name = expand(server, operands[0], scope);
    const id = userIdOf(name);
    if (id === undefined) throw failed(`unknown user: ${name}`);
    if (id === 0 || id === process.getuid?.()) throw failed(`${name} owns the server, can't change access`);
    for (const [one, other] of ["ad", "wr"])
      if (flags.has(one!) && flags.has(other!))
        throw failed(one === "a" ? "-a and -d cannot be used together" : "-r and -w cannot be used together");
    if (flags.has("d")) throw failed(`user ${name} not found`);
    if (["a", "r", "w"].some((letter) => flags.has(letter)))
      throw failed("girih lets no other user connect to a server; share the session with `girih web`");
  },
});

function printTerminals({ server, origin, flags, print }: Call): boolean {
  const named = flags.has("t") ? findClient(server, origin, flags.get("t")) : undefined;
  const clients = (named ? [named] : attachedClients(server)).filter(({ viewer }) => viewer);
  for (const [index, client] of clients.entries())
    print(
      `Terminal ${index}: ${expand(server, "#{client_termname} for #{client_name}, features=#{client_termfeatures}", { client })}`,
    );
  return clients.length > 0;
}

export const showMessages = defineCommand({
  name: "show-messages",
  alias: "showmsgs",
  summary: "Print the log of commands and messages, or the jobs or the terminals.",
  flags: "JTt:",
  operands: [0, 0],
  usage: "[-JT] [-t target-client]",
  run(call): void {
    const { server, flags, print } = call;
    const hasPrinted = flags.has("T") && printTerminals(call);
    const jobs = flags.has("J") ? [...jobsOf(server)] : [];
    if (hasPrinted && jobs.length > 0) print("");
    for (const [index, [{ pid }, command]] of jobs.entries()) print(`Job ${index}: ${command} [pid=${pid}]`);
    if (flags.has("T") || flags.has("J")) return;
    for (const { at, text } of [...messagesOf(server)].reverse()) print(`${shortTime(Math.floor(at / 1000))}: ${text}`);
  },
});
