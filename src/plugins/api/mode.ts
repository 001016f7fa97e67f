import { bool, choice, list, message, optional, text, uint, type ValueOf } from "../../protocol/shape.ts";
import { descendedInto } from "../../session/focus/guests.ts";
import type { Client, Session } from "../../session/state.ts";
import { inputMode } from "./key.ts";
import { type Keybinds, keybinds, keybindsOf } from "./keybinds.ts";
import { style, styleOf } from "./style.ts";

export const modeInfo = message({
  mode: [1, inputMode],
  keybinds: [2, keybinds],
  style: [3, style],
  /** The field is named for arrow fonts on the wire, but every plugin reads it as their absence. */
  simplifiedUi: [4, bool],
  sessionName: [5, text],
  baseMode: [6, inputMode],
  editor: [7, optional(text)],
  shell: [8, optional(text)],
  webClientsAllowed: [9, bool],
  webSharing: [10, choice(["on", "off", "disabled"])],
  isMarking: [11, bool],
  isWebClient: [12, bool],
  webServerIp: [13, text],
  webServerPort: [14, uint],
  hasWebServer: [15, bool],
  frameStyle: [16, choice(["full", "titles", "none"])],
  /** The client's keys all go to a session in its focused pane. */
  isDescended: [17, bool],
  /** The names of the sessions around this one. */
  ancestry: [18, list(text)],
  isHostFullscreen: [19, bool],
  ascendKeys: [20, list(text)],
  /** The session around this one is keeping the keys. */
  isAscended: [21, bool],
  descendKeys: [22, list(text)],
});
export type PluginModeInfo = ValueOf<typeof modeInfo>;

const NO_KEYBINDS: Keybinds = [];

function describeMode(session: Session, client: Client, withKeybinds: boolean): PluginModeInfo {
  const { config, outerSession } = client;
  const { options } = config;
  const { variables } = session.defaults;
  const guest = descendedInto(session, client)?.guest;
  return {
    mode: client.mode,
    keybinds: withKeybinds ? keybindsOf(config.keys) : NO_KEYBINDS,
    style: styleOf(config),
    simplifiedUi: !config.arrowFonts,
    sessionName: session.name,
    baseMode: config.baseMode,
    editor: options.scrollback_editor ?? variables.EDITOR ?? variables.VISUAL,
    shell: options.default_shell ?? variables.SHELL,
    webClientsAllowed: session.isShared === true,
    webSharing: session.isShared ? "on" : options.web_sharing === "disabled" ? "disabled" : "off",
    isMarking: client.marking,
    isWebClient: client.isWeb === true,
    webServerIp: options.web_server_ip,
    webServerPort: options.web_server_port,
    hasWebServer: true,
    frameStyle: session.frameStyle,
    isDescended: guest !== undefined,
    ancestry: outerSession?.ancestry ?? [],
    isHostFullscreen: outerSession?.zoomed === true,
    ascendKeys: guest?.ascendKeys ?? [],
    isAscended: outerSession?.descended === false,
    descendKeys: outerSession?.descendKeys ?? [],
  };
}

const latest = { full: new WeakMap<Client, PluginModeInfo>(), brief: new WeakMap<Client, PluginModeInfo>() };

/** While nothing changes it gives the same object, which is then encoded once for all of a client's plugins. */
export function modeInfoOf(session: Session, client: Client, withKeybinds: boolean): PluginModeInfo {
  const known = withKeybinds ? latest.full : latest.brief;
  const info = describeMode(session, client, withKeybinds);
  if (!Bun.deepEquals(info, known.get(client))) known.set(client, info);
  return known.get(client)!;
}
