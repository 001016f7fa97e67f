import { failed } from "../../base/errors.ts";
import { defineCommand } from "../command.ts";
import { sessionNamed, sessionsByName } from "../lookup.ts";
import { clearAlerts } from "../tree/links.ts";
import { sessionName } from "../tree/names.ts";
import { isNameTaken } from "../tree/open-session.ts";
import { closeSession, closeSessionsMadeAsTmux, renameSession } from "../tree/sessions.ts";
import { expandFor } from "./spawning.ts";

export const hasSession = defineCommand({
  name: "has-session",
  alias: "has",
  summary: "Fail unless a session exists.",
  flags: "t:",
  operands: [0, 0],
  usage: "[-t target-session]",
  target: { kind: "session" },
  // Finding the target is all that it does.
  run(): void {},
});

export const killSession = defineCommand({
  name: "kill-session",
  summary: "End a session, and the windows that no other session has.",
  flags: "aCt:",
  operands: [0, 0],
  usage: "[-aC] [-t target-session]",
  target: { kind: "session" },
  run({ server, flags, target: { session } }): void {
    if (flags.has("C")) {
      for (const { window } of session.links) clearAlerts(window);
      server.events.emit({ name: "alerts-cleared", session });
      return;
    }
    const others = sessionsByName(server).filter((other) => other !== session);
    if (flags.has("a")) closeSessionsMadeAsTmux(server, others);
    else closeSession(server, session);
  },
});

export const renameSessionCommand = defineCommand({
  name: "rename-session",
  alias: "rename",
  summary: "Rename a session.",
  flags: "t:",
  operands: [1, 1],
  usage: "[-t target-session] new-name",
  target: { kind: "session" },
  run(call): void {
    const { server, target } = call;
    const name = sessionName(expandFor(call, call.operands[0]!, target));
    if (name === "") throw failed("invalid session: ");
    if (sessionNamed(server, name) === target.session) return;
    if (isNameTaken(server, name)) throw failed(`duplicate session: ${name}`);
    renameSession(server, target.session, name);
  },
});
