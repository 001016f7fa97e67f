import { type Call, defineCommand } from "../command.ts";
import { isTrue } from "../formats/expand.ts";
import { listExpander } from "../formats/list.ts";
import { sessionsByName, targetOf } from "../lookup.ts";
import type { Scope } from "../model.ts";

const SESSION_LINE =
  "#{session_name}: #{session_windows} windows (created #{t:session_created})" +
  "#{?session_grouped, (group #{session_group}),}#{?session_attached, (attached),}";
const WINDOW =
  "#{window_index}: #{window_name}#{window_raw_flags} (#{window_panes} panes) [#{window_width}x#{window_height}] ";
const WINDOW_LINE = `${WINDOW}[layout #{window_layout}] #{window_id}#{?window_active, (active),}`;
const PANE_LINE =
  "#{pane_index}: [#{pane_width}x#{pane_height}] [history #{history_size}/#{history_limit}, #{history_bytes} bytes] " +
  "#{pane_id}#{?pane_active, (active),}#{?pane_dead, (dead),}";

/** Prints a line for each that the filter passes. */
function printList(call: Call, usual: string, lists: readonly (readonly Scope[])[]): void {
  const format = listExpander(call.server, call.flags.get("F") ?? usual);
  const filter = listExpander(call.server, call.flags.get("f") ?? "1");
  const { caller, mouse, variables: given } = call.scope;
  const variables: Record<string, string> = { ...given };
  for (const list of lists) {
    for (const [line, listed] of list.entries()) {
      variables.line = `${line}`;
      const scope: Scope = { ...listed, caller, mouse, variables };
      if (isTrue(filter(scope))) call.print(format(scope));
    }
  }
}

export const listSessions = defineCommand({
  name: "list-sessions",
  alias: "ls",
  summary: "List the sessions.",
  flags: "F:f:",
  operands: [0, 0],
  usage: "[-F format] [-f filter]",
  run(call): void {
    printList(call, SESSION_LINE, [sessionsByName(call.server).map((session) => ({ session }))]);
  },
});

export const listWindows = defineCommand({
  name: "list-windows",
  alias: "lsw",
  summary: "List the windows of a session, or of all.",
  flags: "aF:f:t:",
  operands: [0, 0],
  usage: "[-a] [-F format] [-f filter] [-t target-session]",
  target: { kind: "session" },
  run(call): void {
    const isAll = call.flags.has("a");
    const sessions = isAll ? sessionsByName(call.server) : [call.target.session];
    const lists = sessions.map(({ links }) => links.map((link) => ({ link })));
    printList(call, isAll ? `#{session_name}:${WINDOW}` : WINDOW_LINE, lists);
  },
});

export const listPanes = defineCommand({
  name: "list-panes",
  alias: "lsp",
  summary: "List the panes of a window, of a session, or of all.",
  flags: "aF:f:st:",
  operands: [0, 0],
  usage: "[-as] [-F format] [-f filter] [-t target-window]",
  target: { kind: "window" },
  run(call): void {
    const { server, flags, target } = call;
    const [links, prefix] = flags.has("a")
      ? [sessionsByName(server).flatMap((session) => session.links), "#{session_name}:#{window_index}."]
      : flags.has("s")
        ? [target.session.links, "#{window_index}."]
        : [[target.link], ""];
    const lists = links.map((link) => link.window.panes.map((pane) => targetOf(link, pane)));
    printList(call, prefix + PANE_LINE, lists);
  },
});
