import { attachedClients, findClient } from "../clients/find.ts";
import { lockClient as lock, suspendClient as suspend } from "../clients/suspending.ts";
import { defineCommand } from "../command.ts";
import { clientsOf } from "../lookup.ts";

export const suspendClient = defineCommand({
  name: "suspend-client",
  alias: "suspendc",
  summary: "Stop a client's process, which gives its terminal back to the shell until `fg`.",
  flags: "t:",
  operands: [0, 0],
  usage: "[-t target-client]",
  run({ server, origin, flags }): void {
    suspend(server, findClient(server, origin, flags.get("t")));
  },
});

export const lockClient = defineCommand({
  name: "lock-client",
  alias: "lockc",
  summary: "Run `lock-command` in a client's terminal.",
  flags: "t:",
  operands: [0, 0],
  usage: "[-t target-client]",
  run({ server, origin, flags }): void {
    lock(server, findClient(server, origin, flags.get("t")));
  },
});

export const lockSession = defineCommand({
  name: "lock-session",
  alias: "locks",
  summary: "Lock all the clients of a session.",
  flags: "t:",
  operands: [0, 0],
  usage: "[-t target-session]",
  target: { kind: "session" },
  run({ server, target }): void {
    for (const client of clientsOf(server, target.session)) lock(server, client);
  },
});

export const lockServer = defineCommand({
  name: "lock-server",
  alias: "lock",
  summary: "Lock every client.",
  flags: "",
  operands: [0, 0],
  usage: "",
  run({ server }): void {
    for (const client of attachedClients(server)) lock(server, client);
  },
});
