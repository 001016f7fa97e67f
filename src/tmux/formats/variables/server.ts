import { hostname, userInfo } from "node:os";
import { TMUX_VERSION } from "../../../protocol/tmux.ts";
import { given, ofServer, paneText, seconds, type Variables } from "./variable.ts";

let host: string | undefined;
let user: string | undefined;

export function hostName(): string {
  host ??= hostname();
  return host;
}

export function userName(): string {
  user ??= userInfo().username;
  return user;
}

export const SERVER_VARIABLES: Variables = {
  config_files: ofServer("The config files that the server looked for", ({ configFiles }) => configFiles.join(",")),
  host: ofServer("This machine's name", hostName),
  host_short: ofServer("This machine's name, up to its first dot", () => hostName().split(".", 1)[0]),
  next_session_id: ofServer("The id that the next session will get", ({ next }) => `$${next.session}`),
  pid: ofServer("The server's process id", () => process.pid),
  server_sessions: ofServer("How many sessions there are", ({ sessions }) => sessions.size),
  sixel_support: ofServer("Always 1, since panes can show Sixel images", () => true),
  socket_path: ofServer("Where the server listens", ({ host }) => host.socketPath),
  start_time: ofServer("When the server started", ({ startedAt }) => seconds(startedAt)),
  uid: ofServer("The id of the server's user", () => process.getuid!()),
  user: ofServer("The name of the server's user", userName),
  version: ofServer("The version of tmux that girih answers as", () => TMUX_VERSION),

  loop_last_flag: ofServer("1 in the last turn of a loop", (_, { isLastOfLoop }) => isLastOfLoop),
  pane_format: ofServer("1 if the format is expanded for a pane", (_, { kind }) => kind === "pane"),
  session_format: ofServer("1 if the format is expanded for a session", (_, { kind }) => kind === "session"),
  window_format: ofServer("1 if the format is expanded for a window", (_, { kind }) => kind === "window"),

  command: given("The command that is running"),
  command_list_alias: given("In `list-commands`, a command's alias"),
  command_list_name: given("In `list-commands`, a command's name"),
  command_list_usage: given("In `list-commands`, a command's flags and operands"),
  current_file: given("The file that commands are being read from"),
  hook: given("The hook that is running"),
  hook_client: given("The name of the client that a hook is about"),
  hook_pane: given("The id of the pane that a hook is about"),
  hook_session: given("The id of the session that a hook is about"),
  hook_session_name: paneText(given("The name of the session that a hook is about")),
  hook_window: given("The id of the window that a hook is about"),
  hook_window_name: paneText(given("The name of the window that a hook is about")),
  line: given("In a list, the number of the line"),
};
