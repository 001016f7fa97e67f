import { failed } from "../../base/errors.ts";
import { resolve } from "../../base/path.ts";
import type { Size } from "../../layout/rect.ts";
import { attachClient, checkCanAttach } from "../clients/attachment.ts";
import { setClientFlags } from "../clients/flags.ts";
import { type Call, defineCommand } from "../command.ts";
import { setVariable, updateEnvironment } from "../environment.ts";
import { folderFor } from "../jobs.ts";
import { sessionNamed, targetOf } from "../lookup.ts";
import type { TmuxServer, TmuxSession } from "../model.ts";
import { option } from "../options/read.ts";
import { newWindowSize } from "../panes/sizes.ts";
import { showConfigErrors } from "../report.ts";
import { sessionName, visibleName } from "../tree/names.ts";
import { isNameTaken, openingNamed, openSession } from "../tree/open-session.ts";
import { addSession, createSession, joinGroup } from "../tree/sessions.ts";
import { assignmentsIn } from "../tree/spawn.ts";
import { numberIn } from "./lengths.ts";
import { expandFor, printCreated, withCallersPath } from "./spawning.ts";

const MAX_LENGTH = 65_535;

function lengthOf(what: string, text: string | undefined, ofClient: number): number | undefined {
  if (text === undefined || text === "-") return text === "-" ? ofClient : undefined;
  return numberIn(what, text, 1, MAX_LENGTH);
}

/** The session's own `default-size`, if `-x` or `-y` is given. */
function sizeOption({ server, flags, client }: Call): string | undefined {
  const terminal: Size = client?.size ?? { columns: 80, rows: 24 };
  const columns = lengthOf("width", flags.get("x"), terminal.columns);
  const rows = lengthOf("height", flags.get("y"), terminal.rows);
  const usual = option(server, "default-size").split("x");
  return (columns ?? rows) === undefined ? undefined : `${columns ?? usual[0]}x${rows ?? usual[1]}`;
}

/** Each name that is tried uses up an id, as in tmux. */
function unusedName(server: TmuxServer, group: string | undefined): string {
  const prefix = group === undefined ? "" : `${group}-`;
  while (isNameTaken(server, prefix + server.next.session)) server.next.session++;
  return prefix + server.next.session;
}

/** For `-A`. */
function attachInstead(call: Call, session: TmuxSession): void {
  const { flags, server } = call;
  const given = flags.get("f");
  const words = ["attach-session", "-t", `$${session.id}`];
  for (const [own, its] of ["Dd", "Xx", "EE"]) if (flags.has(own!)) words.push(`-${its}`);
  if (given !== undefined) words.push("-f", given);
  call.insert(server.commands.parseWords(words));
}

function create(call: Call, name: string | undefined, group: string | undefined): TmuxSession {
  const { server, flags, client, target } = call;
  const size = sizeOption(call);
  const folder = flags.get("c");
  const cwd = resolve(folderFor(server, client), folder === undefined ? "" : expandFor(call, folder, target));
  const session = createSession(server, { name: name ?? unusedName(server, group), cwd });
  if (group !== undefined) session.group = group;
  if (size !== undefined) session.options["default-size"] = size;
  if (client && !flags.has("E")) updateEnvironment(server, session.environment, client.defaults.variables);
  for (const [variable, value] of Object.entries(assignmentsIn(flags.all("e"))))
    setVariable(session.environment, variable, value);
  return session;
}

export const newSession = defineCommand({
  name: "new-session",
  alias: "new",
  summary: "Start a session, and attach to it unless told not to.",
  flags: "Ac:dDe:EF:f:n:Ps:t:x:Xy:",
  operands: [0, Number.POSITIVE_INFINITY],
  usage:
    "[-AdDEPX] [-c start-directory] [-e environment] [-F format] [-f flags] [-n window-name] [-s session-name] " +
    "[-t target-session] [-x width] [-y height] [shell-command [argument ...]]",
  target: { kind: "session", mayFail: true },
  async run(call): Promise<void> {
    const { server, flags, client, target, operands } = call;
    const [given, grouped, windowName] = [flags.get("s"), flags.get("t"), flags.get("n")];
    if (grouped !== undefined && (operands.length > 0 || windowName !== undefined))
      throw failed("command or window name given with target");
    const name = given === undefined ? undefined : sessionName(expandFor(call, given, {}));
    if (name === "") throw failed("invalid session: ");
    // Terminals that start together all run `new -A -s NAME`. One makes the session, and the others find it.
    while (name !== undefined && openingNamed(name)) await openingNamed(name);
    const existing = name === undefined ? target.session : sessionNamed(server, name);
    if (existing && flags.has("A")) return attachInstead(call, existing);
    if (name !== undefined && isNameTaken(server, name)) throw failed(`duplicate session: ${name}`);
    const isDetached = flags.has("d") || !client;
    if (!isDetached) checkCanAttach(server, client);

    const member =
      grouped === undefined
        ? undefined
        : (target.session ?? server.sessions.values().find(({ group }) => group === grouped));
    const group = member ? (member.group ?? member.name) : grouped && sessionName(grouped);
    const session = create(call, name, group);
    const opened = (): void => {
      printCreated(call, targetOf(session.current), "#{session_name}:");
      if (!flags.has("d")) call.origin.current = targetOf(session.current);
      call.after(targetOf(session.current));
      if (isDetached) return;
      setClientFlags(client, flags.get("f") ?? "");
      attachClient(server, client, session);
      showConfigErrors(server);
    };
    if (member) {
      member.group = session.group!;
      // tmux opens a window for it and closes that at once, which uses up two ids.
      server.next.window++;
      server.next.pane++;
      joinGroup(session, member);
      addSession(server, session);
      opened();
    } else {
      const request = {
        session,
        command: operands,
        cwd: session.cwd,
        variables: withCallersPath(call, session, []),
        name: windowName === undefined ? undefined : visibleName(expandFor(call, windowName, { session })),
        size: newWindowSize(server, session, isDetached ? undefined : client),
      };
      await openSession(server, request, client?.defaults, opened);
    }
  },
});
