// Opens, closes and selects panes.

import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { markChanged } from "../../session/changes.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import { closePane } from "../../session/panes/panes.ts";
import { type Call, defineCommand } from "../command.ts";
import { targetOf } from "../lookup.ts";
import type { Target, TmuxPane, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { setOption } from "../options/write.ts";
import { paneBeside } from "../panes/cells.ts";
import { forwardInput } from "../panes/empty.ts";
import { setLayout, updateWindow } from "../panes/layout.ts";
import { withNewPane } from "../panes/moving.ts";
import { unzoom, whileUnzoomed, zoom, zoomInFrontOf } from "../panes/zoom.ts";
import { spawnPane, started } from "../tree/spawn.ts";
import { sync } from "../tree/sync.ts";
import { closeWindow, removePane, selectPane } from "../tree/windows.ts";
import { directionIn } from "./lengths.ts";
import { expandFor, printCreated, spawnOf } from "./spawning.ts";
import { splitLayout } from "./splitting.ts";

export const splitWindow = defineCommand({
  name: "split-window",
  alias: "splitw",
  summary: "Split a pane, and start a program in the new half.",
  flags: "bc:de:fF:hIl:p:Pt:vZ",
  operands: [0, Number.POSITIVE_INFINITY],
  usage:
    "[-bdefhIPvZ] [-c start-directory] [-e environment] [-F format] [-l size] [-t target-pane] " +
    "[shell-command [argument ...]]",
  target: { kind: "pane" },
  run(call): Eventual<void> {
    const { server, flags, operands, target } = call;
    const { window, link } = target;
    const layout = splitLayout(call, "no space for new pane");
    const takesInput = flags.has("I") && operands.every((word) => word === "");
    const spawn = { ...spawnOf(call, target), ...(takesInput && { command: [""] }) };
    const beside = window.panes.indexOf(target.pane);
    const [before, after] = flags.has("f") ? [0, window.panes.length] : [beside, beside + 1];
    const pane = spawnPane(server, window, spawn, flags.has("b") ? before : after, (added) => {
      setLayout(server, window, withNewPane(layout, added));
      if (flags.has("Z")) (flags.has("d") ? zoomInFrontOf : zoom)(server, added);
    });
    if (!flags.has("d")) {
      selectPane(server, pane);
      call.origin.current = targetOf(link, pane);
    }
    sync(server);
    printCreated(call, targetOf(link, pane));
    call.after(targetOf(link, pane));
    return takesInput ? forwardInput(server, call.client, pane) : started(pane);
  },
});

function kill(server: TmuxServer, pane: TmuxPane): void {
  const { window } = pane;
  if (window.panes.length === 1) {
    closeWindow(server, window);
    return;
  }
  closePane(window.home, pane.pane);
  markChanged(window.home);
  updateWindow(server, window);
  removePane(server, pane);
}

export const killPane = defineCommand({
  name: "kill-pane",
  alias: "killp",
  summary: "Close a pane, or all the others in its window.",
  flags: "at:",
  operands: [0, 0],
  usage: "[-a] [-t target-pane]",
  target: { kind: "pane" },
  run({ server, flags, target: { window, pane } }): void {
    unzoom(window);
    for (const each of flags.has("a") ? window.panes.filter((other) => other !== pane) : [pane]) kill(server, each);
  },
});

/** For `-d` and `-e`. Returns whether one was given. */
function switchInput({ server, flags }: Call, pane: TmuxPane): boolean {
  if (!flags.has("e") && !flags.has("d")) return false;
  pane.isInputOff = !flags.has("e");
  server.events.emit({ name: "pane-input-changed", pane });
  return true;
}

function activate({ server, flags, origin, target }: Call<Target>, pane: TmuxPane): void {
  whileUnzoomed(server, [pane.window], flags.has("Z"), () => selectPane(server, pane));
  origin.current = targetOf(target.link, pane);
}

function selectLast(call: Call<Target>): void {
  const { lastPanes, panes, active } = call.target.window;
  const last = lastPanes[0] ?? (panes.length === 2 ? panes.find((pane) => pane !== active) : undefined);
  if (!last) throw failed("no last pane");
  if (!switchInput(call, last)) activate(call, last);
}

function mark({ server, flags, target }: Call<Target>): void {
  server.marked = flags.has("M") || server.marked?.pane === target.pane ? undefined : target;
  server.events.emit({ name: "marked-pane-changed" });
}

function selectOrChange(call: Call<Target>): void {
  const { server, flags, target } = call;
  const [style, title] = [flags.get("P"), flags.get("T")];
  if (style !== undefined) {
    setOption(server, "window-style", style, target.pane);
    setOption(server, "window-active-style", style, target.pane);
  }
  if (flags.has("g")) {
    call.print(option(server, "window-style", target.pane));
    return;
  }
  const direction = directionIn(flags);
  const pane = direction ? paneBeside(target.pane, direction) : target.pane;
  if (!pane || switchInput(call, pane)) return;
  if (title !== undefined) {
    terminalScreen(pane.window.home, pane.pane).terminal.setTitle(expandFor(call, title, target));
    markChanged(pane.window.home);
  } else if (pane !== pane.window.active) {
    activate(call, pane);
    call.after(targetOf(target.link, pane));
  }
}

export const selectPaneCommand = defineCommand({
  name: "select-pane",
  alias: "selectp",
  summary: "Make a pane the active one, mark it, give it a title, or turn its input off.",
  flags: "DdegLlMmP:RT:t:UZ",
  operands: [0, 0],
  usage: "[-DdeLlMmRUZ] [-T title] [-t target-pane]",
  target: { kind: "pane" },
  run(call): void {
    const { flags } = call;
    call.skipAfter();
    if (flags.has("l")) selectLast(call);
    else if (flags.has("m") || flags.has("M")) mark(call);
    else selectOrChange(call);
  },
});

export const lastPane = defineCommand({
  name: "last-pane",
  alias: "lastp",
  summary: "Select the pane that was active before.",
  flags: "det:Z",
  operands: [0, 0],
  usage: "[-deZ] [-t target-window]",
  target: { kind: "window" },
  run: selectLast,
});
