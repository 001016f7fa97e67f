import { Terminal } from "@xterm/headless";
import { defaultKeymap } from "../../../src/config/keys/default-keys.ts";
import { ZELLIJ_THEME } from "../../../src/config/themes/theme.ts";
import { BUILTINS } from "../../../src/ui/index.ts";
import { BAR_EVENTS } from "../../../src/ui/kit/bar.ts";
import { textWidth } from "../../../src/vt/width.ts";

const EVENTS = { ...BAR_EVENTS, mouse: "Mouse", key: "Key" };

export const withoutSgr = (text) => text.replace(/\x1b\[[\d;]*m/g, "");

export const tabsNamed = (labels, active = 0, extras = {}) =>
  labels.map((label, position) => ({
    position,
    label,
    active: position === active,
    otherClients: [],
    swapLayout: null,
    ...extras[position],
  }));

/** Runs a built-in bar against a host that records what it is asked to do. Arrows read as `>`. */
export function openBar(name, { configuration = {}, mode = {}, rows = 1, ...events } = {}) {
  const ran = [];
  const subscribed = new Set();
  const bar = { ran, asked: {} };
  const plugin = BUILTINS.bars[name]({
    configuration,
    subscribe: (...types) => types.map((type) => subscribed.add(type)),
    command(command, payload) {
      if (command === "RunActions") ran.push(...payload);
      else bar.asked[command] = payload;
    },
  });
  const send = (type, data) => subscribed.has(EVENTS[type]) && plugin.update({ type: EVENTS[type], data });
  send("mode", {
    mode: "normal",
    baseMode: "normal",
    keys: defaultKeymap(),
    theme: ZELLIJ_THEME,
    sessionName: "work",
    hideSessionName: false,
    arrowFonts: true,
    ...mode,
  });
  for (const [type, data] of Object.entries(events)) send(type, data);

  const render = (columns) => plugin.render({ columns, rows });
  const text = (columns) => withoutSgr(render(columns)).replaceAll("\ue0b0", ">").trimEnd();
  const columnOf = (columns, wanted) => {
    const row = text(columns);
    if (!row.includes(wanted)) throw new Error(`"${wanted}" is not in "${row}"`);
    return textWidth(row.slice(0, row.indexOf(wanted)));
  };
  const point = (action, columns, wanted) => send("mouse", { action, x: columnOf(columns, wanted), y: 0 });
  /** The foreground and background of the cell where a text starts, as an independent terminal shows it. */
  const colorsAt = async (columns, wanted) => {
    const terminal = new Terminal({ cols: columns, rows: 1, allowProposedApi: true });
    await new Promise((done) => terminal.write(render(columns), done));
    const cell = terminal.buffer.active.getLine(0).getCell(columnOf(columns, wanted));
    return [cell.getFgColor(), cell.getBgColor()];
  };
  return Object.assign(bar, { send, render, text, point, colorsAt });
}
