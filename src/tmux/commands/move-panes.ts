// Moves panes to other places, windows and sessions.

import { failed } from "../../base/errors.ts";
import { stepFrom } from "../../session/focus/focus.ts";
import { type Call, type Command, defineCommand } from "../command.ts";
import { groupOf, linkAt, targetOf } from "../lookup.ts";
import type { Link, Target, TmuxPane } from "../model.ts";
import { option } from "../options/read.ts";
import { tiledPanesOf } from "../panes/cells.ts";
import { updateWindow } from "../panes/layout.ts";
import { breakPane, joinPane, rotatePanes, swapPanes } from "../panes/moving.ts";
import { unzoom, whileUnzoomed } from "../panes/zoom.ts";
import { resolvePlace } from "../targets.ts";
import { freeIndex, linkWindow, makeRoom, selectLink } from "../tree/links.ts";
import { nameForCommand, visibleName } from "../tree/names.ts";
import { sync } from "../tree/sync.ts";
import { closeLink, renameWindow, selectPane } from "../tree/windows.ts";
import { printCreated } from "./spawning.ts";
import { splitLayout } from "./splitting.ts";

function joining(name: string, alias: string): Command {
  return defineCommand({
    name,
    alias,
    summary: "Split a pane, and move another into the new half.",
    flags: "bdfhl:p:s:t:v",
    operands: [0, 0],
    usage: "[-bdfhv] [-l size] [-s src-pane] [-t dst-pane]",
    source: { kind: "pane", prefersMarked: true },
    target: { kind: "pane" },
    run(call): void {
      const { server, flags, source, target } = call;
      for (const { window } of [source, target]) unzoom(window);
      if (source.pane === target.pane) throw failed("source and target panes must be different");
      joinPane(
        server,
        source.pane,
        target.pane,
        splitLayout(call, "create pane failed: pane too small"),
        flags.has("b"),
      );
      if (!flags.has("d")) {
        selectPane(server, source.pane);
        selectLink(server, target.link);
        call.origin.current = targetOf(target.link);
      }
      if (source.window === target.window) server.events.emit({ name: "window-layout-changed", window: source.window });
      else if (source.window.panes.length > 0) updateWindow(server, source.window);
    },
  });
}

export const joinPaneCommand = joining("join-pane", "joinp");
export const movePane = joining("move-pane", "movep");

export const breakPaneCommand = defineCommand({
  name: "break-pane",
  alias: "breakp",
  summary: "Move a pane to a window of its own.",
  flags: "abdPF:n:s:t:",
  operands: [0, 0],
  usage: "[-abdP] [-F format] [-n window-name] [-s src-pane] [-t dst-window]",
  source: { kind: "pane" },
  run(call): void {
    const { server, flags, origin, source } = call;
    const place = resolvePlace(server, origin, flags.get("t"));
    const { session } = place;
    const isAlone = source.window.panes.length === 1;
    if (isAlone && session !== source.session && groupOf(server, session).includes(source.session))
      throw failed("sessions are grouped");
    const isInserted = flags.has("a") || flags.has("b");
    const taken = place.index === undefined || isInserted ? undefined : linkAt(session, place.index);
    if (taken)
      throw failed(`${isAlone && taken.window === source.window ? "same index" : "index in use"}: ${taken.index}`);
    unzoom(source.window);
    const usual = nameForCommand(source.pane.startCommand[0] ?? option(server, "default-shell", source.session));
    const window = isAlone ? source.window : breakPane(server, source.pane, usual);
    const index = isInserted
      ? makeRoom(server, place.link ?? session.current, flags.has("b"))
      : (place.index ?? freeIndex(server, session));
    const link: Link = linkWindow(server, session, index, window);
    if (flags.has("n")) renameWindow(server, window, visibleName(flags.get("n")!));
    if (!flags.has("d")) {
      selectLink(server, link);
      origin.current = targetOf(link);
    }
    if (isAlone) closeLink(server, source.link);
    sync(server);
    printCreated(call, targetOf(link));
  },
});

function swapSource({ flags, source, target }: Call<Target, Target>): TmuxPane {
  if (!flags.has("D") && !flags.has("U")) return source.pane;
  return stepFrom(tiledPanesOf(target.window), target.pane, flags.has("D") ? 1 : -1);
}

export const swapPane = defineCommand({
  name: "swap-pane",
  alias: "swapp",
  summary: "Exchange two panes.",
  flags: "dDs:t:UZ",
  operands: [0, 0],
  usage: "[-dDUZ] [-s src-pane] [-t dst-pane]",
  source: { kind: "pane", prefersMarked: true },
  target: { kind: "pane" },
  run(call): void {
    const { server, flags } = call;
    const [source, target] = [swapSource(call), call.target.pane];
    whileUnzoomed(server, [source.window, target.window], flags.has("Z"), () => {
      if (source === target) return;
      swapPanes(server, source, target);
      const { window } = target;
      if (!flags.has("d")) {
        if (source.window !== window) selectPane(server, source);
        selectPane(server, target);
      } else if (source.window === window) {
        if (window.active === source) selectPane(server, target);
        if (window.active === target) selectPane(server, source);
      }
    });
  },
});

export const rotateWindow = defineCommand({
  name: "rotate-window",
  alias: "rotatew",
  summary: "Move each of a window's panes to the place of the one before it, or after it.",
  flags: "Dt:UZ",
  operands: [0, 0],
  usage: "[-DUZ] [-t target-window]",
  target: { kind: "window" },
  run({ server, flags, origin, target: { window, link } }): void {
    whileUnzoomed(server, [window], flags.has("Z"), () => rotatePanes(server, window, flags.has("D") ? -1 : 1));
    origin.current = targetOf(link);
  },
});
