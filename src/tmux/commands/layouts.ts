// Resizes panes and windows, and lays windows out.

import { failed } from "../../base/errors.ts";
import { axisOf, signOf } from "../../layout/axis.ts";
import type { Size } from "../../layout/rect.ts";
import { clampWindow, MAX_COLUMNS, MAX_ROWS } from "../../protocol/messages.ts";
import { markChanged } from "../../session/changes.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import { type Call, defineCommand } from "../command.ts";
import { PRESETS, type Preset, type PresetOptions, presetCell, presetNamed } from "../layout/presets.ts";
import { dragBorders, fitCell, resizeCellBy, resizeCellTo, spreadCell } from "../layout/resize.ts";
import { layoutText, parseLayout } from "../layout/text.ts";
import type { MouseState, Target, TmuxPane, TmuxServer, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";
import { setOption } from "../options/write.ts";
import { cellOfPane, layoutAround, tiledPanesOf } from "../panes/cells.ts";
import { geometryOf, isZoomed, windowSize } from "../panes/geometry.ts";
import { borderStatusOf, roomForLayout, setLayout } from "../panes/layout.ts";
import { defaultSize, sizeOfClients, wantedSize } from "../panes/sizes.ts";
import { unzoom, zoom } from "../panes/zoom.ts";
import { directionIn, lengthIn, numberIn } from "./lengths.ts";

const LENGTHS = [
  { axis: "columns", flag: "x", word: "width", most: MAX_COLUMNS },
  { axis: "rows", flag: "y", word: "height", most: MAX_ROWS },
] as const;

function adjustmentOf({ operands }: Call): number {
  return numberIn("adjustment", operands[0] ?? "1", 1);
}

function trim({ window, pane }: TmuxPane): void {
  terminalScreen(window.home, pane).terminal.trimBelowCursor();
  markChanged(window.home);
}

function followDrag({ server, origin: { mouse } }: Call): void {
  const window = mouse?.target.window;
  if (!mouse || !window) return;
  const move = ({ from, at }: MouseState): void => {
    if (!server.windows.has(window.id) || !window.layout || isZoomed(window)) return;
    setLayout(server, window, dragBorders(window.layout, from, at, borderStatusOf(window.tab)));
  };
  mouse.follow({ move });
  move(mouse);
}

function moveBorders(call: Call<Target>): void {
  const { server, flags } = call;
  const { window, pane } = call.target;
  unzoom(window);
  const adjustment = adjustmentOf(call);
  const status = borderStatusOf(window.tab);
  for (const { axis, flag, word } of LENGTHS) {
    const given = flags.get(flag);
    if (given === undefined) continue;
    const layout = layoutAround(server, pane);
    const frame = cellOfPane(pane)![axis] - geometryOf(pane)[axis];
    const length = lengthIn(word, given, layout[axis]) + frame;
    setLayout(server, window, resizeCellTo(layout, pane.id, axis, length, status));
  }
  const direction = directionIn(flags);
  if (!direction) return;
  const change = signOf(direction) * adjustment;
  setLayout(server, window, resizeCellBy(layoutAround(server, pane), pane.id, axisOf(direction), change, status));
}

export const resizePane = defineCommand({
  name: "resize-pane",
  alias: "resizep",
  summary: "Resize a pane, or zoom it.",
  flags: "DLMRTt:Ux:y:Z",
  operands: [0, 1],
  usage: "[-DLMRTUZ] [-x width] [-y height] [-t target-pane] [adjustment]",
  target: { kind: "pane" },
  run(call): void {
    const { server, flags, target } = call;
    const { window, pane } = target;
    if (flags.has("T")) trim(pane);
    else if (flags.has("M")) followDrag(call);
    else if (!flags.has("Z")) moveBorders(call);
    else if (isZoomed(window)) unzoom(window);
    else zoom(server, pane);
  },
});

export const resizeWindow = defineCommand({
  name: "resize-window",
  alias: "resizew",
  summary: "Give a window a size of its own.",
  flags: "aADLRt:Ux:y:",
  operands: [0, 1],
  usage: "[-aADLRU] [-x width] [-y height] [-t target-window] [adjustment]",
  target: { kind: "window" },
  run(call): void {
    const { server, flags, target } = call;
    const { window, session } = target;
    const adjustment = adjustmentOf(call);
    let size: Size = windowSize(window);
    for (const { axis, flag, word, most } of LENGTHS)
      if (flags.has(flag)) size[axis] = numberIn(word, flags.get(flag)!, 1, most);
    const direction = directionIn(flags);
    const moved = direction ? size[axisOf(direction)] + signOf(direction) * adjustment : -1;
    if (direction && moved >= 0) size[axisOf(direction)] = Math.max(1, moved);
    if (flags.has("A") || flags.has("a"))
      size = sizeOfClients(server, window, flags.has("A") ? "largest" : "smallest") ?? defaultSize(server, session);
    window.manualSize = clampWindow(size);
    setOption(server, "window-size", "manual", window);
  },
});

function presetOptions(server: TmuxServer, window: TmuxWindow): PresetOptions {
  return {
    main: { columns: option(server, "main-pane-width", window), rows: option(server, "main-pane-height", window) },
    other: { columns: option(server, "other-pane-width", window), rows: option(server, "other-pane-height", window) },
    maxColumns: option(server, "tiled-layout-max-columns", window),
    status: borderStatusOf(window.tab),
  };
}

function applyPreset(server: TmuxServer, window: TmuxWindow, preset: Preset): void {
  const panes = tiledPanesOf(window).map(({ id }) => id);
  const room = roomForLayout(server, window);
  if (panes.length > 1) setLayout(server, window, presetCell(preset, panes, room, presetOptions(server, window)));
  window.preset = preset;
}

function applyText(server: TmuxServer, window: TmuxWindow, text: string): void {
  const layout = parseLayout(
    text,
    tiledPanesOf(window).map(({ id }) => id),
  );
  const size = clampWindow(layout);
  if (size.columns < layout.columns || size.rows < layout.rows) throw failed(`invalid layout: ${text}`);
  // The window takes the layout's size, unless its clients or its options decide that.
  if (window.size) window.size = wantedSize(server, window) ?? size;
  setLayout(server, window, fitCell(layout, roomForLayout(server, window), borderStatusOf(window.tab)));
}

function stepPreset({ preset }: TmuxWindow, step: 1 | -1): Preset {
  const next = preset === undefined ? Math.min(step, 0) : PRESETS.indexOf(preset) + step;
  return PRESETS.at(next % PRESETS.length)!;
}

/** Runs a change that `select-layout -o` can undo. */
function changeLayout({ server, target: { window } }: Call<Target>, change: () => void): void {
  unzoom(window);
  const { layout } = window;
  change();
  window.oldLayout = layout && layoutText(layout);
  server.events.emit({ name: "window-layout-changed", window });
}

function goToPreset(call: Call<Target>, step: 1 | -1): void {
  changeLayout(call, () => applyPreset(call.server, call.target.window, stepPreset(call.target.window, step)));
}

export const selectLayout = defineCommand({
  name: "select-layout",
  alias: "selectl",
  summary: "Lay a window out by a name or a layout string.",
  flags: "Enopt:",
  operands: [0, 1],
  usage: "[-Enop] [-t target-pane] [layout-name]",
  target: { kind: "pane" },
  run(call): void {
    const { server, flags, operands, target } = call;
    const { window, pane } = target;
    const text = operands[0] ?? (flags.has("o") ? window.oldLayout : window.preset);
    const preset = text === undefined || flags.has("o") ? undefined : presetNamed(text);
    changeLayout(call, () => {
      const status = borderStatusOf(window.tab);
      if (flags.has("n") || flags.has("p")) applyPreset(server, window, stepPreset(window, flags.has("n") ? 1 : -1));
      else if (flags.has("E")) setLayout(server, window, spreadCell(layoutAround(server, pane), pane.id, status));
      else if (preset) applyPreset(server, window, preset);
      else if (text !== undefined) applyText(server, window, text);
    });
  },
});

export const nextLayout = defineCommand({
  name: "next-layout",
  alias: "nextl",
  summary: "Lay a window out by the next named layout.",
  flags: "t:",
  operands: [0, 0],
  usage: "[-t target-window]",
  target: { kind: "window" },
  run: (call) => goToPreset(call, 1),
});

export const previousLayout = defineCommand({
  name: "previous-layout",
  alias: "prevl",
  summary: "Lay a window out by the previous named layout.",
  flags: "t:",
  operands: [0, 0],
  usage: "[-t target-window]",
  target: { kind: "window" },
  run: (call) => goToPreset(call, -1),
});
