import type { Size } from "../../../layout/rect.ts";
import { colorDepthFrom } from "../../../render/abilities.ts";
import type { TmuxClient } from "../../model.ts";
import { userName } from "./server.ts";
import { ofClient, paneText, seconds, type Variables } from "./variable.ts";

const USUAL_COLUMNS = 80;
/** Those that can be set, in the order in which tmux lists them. */
const FLAG_ORDER = ["ignore-size", "no-detach-on-destroy", "no-output", "wait-exit", "pause-after", "read-only"];
/** What girih uses in every terminal. */
const USUAL_FEATURES = ["bpaste", "ccolour", "clipboard", "cstyle", "focus", "mouse", "title"];

function sizeOf({ viewer, controlSize, size }: TmuxClient): Size | undefined {
  return viewer?.client.size ?? controlSize ?? size;
}

function flagsOf({ session, viewer, isControl, isSuspended, flags }: TmuxClient): string {
  const own = FLAG_ORDER.flatMap((name) => [...flags].filter((flag) => flag.split("=")[0] === name));
  const state = [session && "attached", !viewer?.client.inBackground && "focused", isControl && "control-mode"];
  return [...state, ...own, isSuspended && "suspended", "UTF-8"].filter(Boolean).join(",");
}

function featuresOf({ viewer, defaults, features = [] }: TmuxClient): string {
  const depth = colorDepthFrom(defaults.variables);
  const found = viewer
    ? [...USUAL_FEATURES, ...(depth === 16 ? [] : ["256"]), ...(depth === "rgb" ? ["RGB"] : [])]
    : [];
  return [...new Set([...found, ...features])].sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1)).join(",");
}

export const CLIENT_VARIABLES: Variables = {
  client_activity: ofClient("When the client was last used", ({ activeAt }) => seconds(activeAt)),
  client_cell_height: ofClient(
    "The height of the client's cells in pixels, or 0",
    ({ viewer }) => viewer && (viewer.client.cellPixels?.height ?? 0),
  ),
  client_cell_width: ofClient(
    "The width of the client's cells in pixels, or 0",
    ({ viewer }) => viewer && (viewer.client.cellPixels?.width ?? 0),
  ),
  client_control_mode: ofClient("1 for a control client", ({ isControl }) => isControl),
  client_created: ofClient("When the client connected", ({ createdAt }) => seconds(createdAt)),
  client_discarded: ofClient("Always 0, since a slow client is sent fewer frames and loses no bytes", () => 0),
  client_flags: ofClient("The client's flags, such as `attached` and `read-only`", flagsOf),
  client_height: ofClient("The rows of the client's terminal", ({ viewer }) => viewer?.client.size.rows),
  client_key_table: ofClient("The table that the client's next key is looked up in", ({ keyTable }) => keyTable),
  client_last_session: paneText(
    ofClient("The session that the client was in before", ({ lastSession }, { server }) =>
      lastSession && server.sessions.has(lastSession.id) ? lastSession.name : undefined,
    ),
  ),
  client_name: ofClient("The client's name, which is usually its terminal's path", ({ name }) => name),
  client_pid: ofClient("The client's process id", ({ pid }) => pid),
  client_readonly: ofClient("1 if the client may only look", ({ flags }) => flags.has("read-only")),
  client_session: paneText(ofClient("The session that the client is attached to", ({ session }) => session?.name)),
  client_termfeatures: ofClient("The features that the client's terminal is taken to have", featuresOf),
  client_termname: ofClient("The client's `TERM`", ({ defaults }) => defaults.variables.TERM ?? "unknown"),
  client_termtype: ofClient("The client's `TERM_PROGRAM`, with its version", ({ defaults: { variables } }) =>
    [variables.TERM_PROGRAM, variables.TERM_PROGRAM_VERSION].filter(Boolean).join(" "),
  ),
  client_theme: ofClient("`dark` or `light`, if that is known", ({ viewer }) => {
    const isDark = viewer?.client.dark ?? viewer?.client.darkBackground;
    return isDark === undefined ? undefined : isDark ? "dark" : "light";
  }),
  client_tty: ofClient("The path of the client's terminal", ({ tty }) => tty ?? ""),
  client_uid: ofClient("The id of the client's user, who is always the server's", () => process.getuid!()),
  client_user: ofClient("The name of the client's user", userName),
  client_utf8: ofClient("Always 1, since girih always writes UTF-8", () => true),
  client_width: ofClient("The columns of the client's terminal", (client) => sizeOf(client)?.columns ?? USUAL_COLUMNS),
  client_written: ofClient("Always 0, since girih does not count the bytes that it sends", () => 0),
};
