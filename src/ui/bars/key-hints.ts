import type { Mode } from "../../config/keys/modes.ts";
import type { ModeInfo, Plugin, PluginEvent, PluginHost } from "../../plugins/api/api.ts";
import type { Box } from "../../plugins/api/view.ts";
import { type Line, lineWidth } from "../kit/line.ts";
import { pageSize, plainText, renderPage } from "../kit/page.ts";
import { keysText } from "../kit/shortcuts.ts";
import { bindHints, modeHints, quickHints } from "./hints.ts";
import { menuItems } from "./status-menu.ts";

/** In these the user is typing, or has only one key to press, so the box does not come unasked. */
const QUIET_MODES: readonly Mode[] = ["locked", "entersearch", "renametab", "renamepane", "prompt", "tmux", "copy"];
const GAP = "  ";

/** Lists the keys of the current mode. As an overlay it comes with a mode, and the configured `key` toggles it. */
export function keyHints(host: PluginHost): Plugin {
  let info: ModeInfo | undefined;
  let mostRows = 0;
  /** Showing the box lasts until the key is pressed again; hiding it, until the mode changes. */
  let choice: boolean | undefined;
  const isShown = ({ mode, baseMode }: ModeInfo): boolean =>
    choice ?? (mode !== baseMode && !QUIET_MODES.includes(mode));
  host.subscribe("ClientUpdate", "OverlayRoom", "Key");
  const { key } = host.configuration;
  if (key) host.command("SetOverlayKeys", { keys: [key], allTyping: false });

  const box = (): Box | undefined => {
    if (!info || !isShown(info)) return undefined;
    return { ...pageSize(inColumns(hintLines(info), mostRows)), title: info.mode.toUpperCase(), side: "right" };
  };

  return {
    update(event: PluginEvent): boolean {
      if (event.type === "ClientUpdate") {
        if (event.data.mode !== info?.mode) choice ||= undefined;
        info = event.data;
      } else if (event.type === "OverlayRoom") {
        mostRows = event.data.rows;
      } else if (info) {
        choice = !isShown(info);
      }
      host.command("SetOverlayBox", box());
      return true;
    },
    render: (size) => renderPage(info ? inColumns(hintLines(info), size.rows) : [], size),
  };
}

function hintLines(info: ModeInfo): Line[] {
  const { mode, keys, theme } = info;
  const isResting = mode === "normal" || mode === "locked";
  const hints = isResting ? [...menuItems(info), ...bindHints(keys[mode], quickHints())] : modeHints(info, mode);
  if (hints.length === 0) return [[plainText(" No keys are bound in this mode. ")]];
  const cells = hints.map(({ shortcuts }) => [plainText(` ${keysText(shortcuts)}`, theme.text_unselected.emphasis[3])]);
  return padded(cells).map((cell, index) => [...cell, plainText(`${GAP}${hints[index]!.label} `)]);
}

function padded(lines: readonly Line[]): Line[] {
  const { columns } = pageSize(lines);
  return lines.map((line) => [...line, plainText(" ".repeat(columns - lineWidth(line)))]);
}

/** Lines that are too many for one column go on in the next. */
function inColumns(lines: readonly Line[], mostRows: number): Line[] {
  const rows = Math.ceil(lines.length / Math.ceil(lines.length / Math.max(1, mostRows)));
  const cells = padded(lines);
  return Array.from({ length: rows }, (_, row) => cells.filter((_, index) => index % rows === row).flat());
}
