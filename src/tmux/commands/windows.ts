// Makes, ends, names and selects windows.

import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { type Call, defineCommand } from "../command.ts";
import { linkAt, targetOf } from "../lookup.ts";
import type { Link, Target, TmuxSession } from "../model.ts";
import { newWindowSize } from "../panes/sizes.ts";
import { resolvePlace } from "../targets.ts";
import { freeIndex, linkAfter, linkWindow, makeRoom, replaceWindow, selectLink } from "../tree/links.ts";
import { visibleName } from "../tree/names.ts";
import { spawnWindow, started } from "../tree/spawn.ts";
import { sync } from "../tree/sync.ts";
import { closeWindow, renameWindow } from "../tree/windows.ts";
import { expandFor, printCreated, spawnOf } from "./spawning.ts";

function select(call: Call, link: Link): void {
  selectLink(call.server, link);
  call.origin.current = targetOf(link);
  call.after(targetOf(link));
}

export const newWindow = defineCommand({
  name: "new-window",
  alias: "neww",
  summary: "Open a window.",
  flags: "abc:de:F:kn:PSt:",
  operands: [0, Number.POSITIVE_INFINITY],
  usage:
    "[-abdkPS] [-c start-directory] [-e environment] [-F format] [-n window-name] [-t target-window] " +
    "[shell-command [argument ...]]",
  run(call): Eventual<void> {
    const { server, flags, origin } = call;
    const place = resolvePlace(server, origin, flags.get("t"));
    const { session } = place;
    const near = targetOf(place.link ?? session.current);
    const given = flags.get("n");
    const name = given === undefined ? undefined : visibleName(expandFor(call, given, near));
    if (flags.has("S") && name !== undefined && place.index === undefined) {
      const [link, other] = session.links.filter(({ window }) => window.name === name);
      if (other) throw failed(`multiple windows named ${name}`);
      if (link && !flags.has("d")) selectLink(server, link);
      if (link) return;
    }
    const isInserted = (flags.has("a") || flags.has("b")) && place.link !== undefined;
    const taken = place.index === undefined || isInserted ? undefined : linkAt(session, place.index);
    if (taken && !flags.has("k")) throw failed(`create window failed: index ${taken.index} in use`);
    const size = newWindowSize(server, session, call.client);
    const window = spawnWindow(server, { ...spawnOf(call, targetOf(session.current)), name, size });
    const index = isInserted
      ? makeRoom(server, place.link!, flags.has("b"))
      : (place.index ?? freeIndex(server, session));
    const link = taken
      ? replaceWindow(server, taken, window)
      : linkWindow(server, session, index, window, !flags.has("d"));
    if (!flags.has("d")) selectLink(server, link);
    if (session.current === link) origin.current = targetOf(link);
    sync(server);
    printCreated(call, targetOf(link));
    call.after(targetOf(link));
    return started(window.active);
  },
});

export const killWindow = defineCommand({
  name: "kill-window",
  alias: "killw",
  summary: "Close a window, in every session that has it.",
  flags: "at:",
  operands: [0, 0],
  usage: "[-a] [-t target-window]",
  target: { kind: "window" },
  run({ server, flags, target: { session, window } }): void {
    const others = session.links.map((link) => link.window).filter((other) => other !== window);
    // A window that is linked twice counts among "all but this one".
    const isRepeated = session.links.length - others.length > 1;
    const doomed = !flags.has("a") ? [window] : isRepeated ? [...others, window] : others;
    for (const each of doomed) closeWindow(server, each);
  },
});

export const renameWindowCommand = defineCommand({
  name: "rename-window",
  alias: "renamew",
  summary: "Rename a window, and turn its automatic name off.",
  flags: "t:",
  operands: [1, 1],
  usage: "[-t target-window] new-name",
  target: { kind: "window" },
  run(call): void {
    renameWindow(call.server, call.target.window, visibleName(expandFor(call, call.operands[0]!, call.target)));
  },
});

function neighbour({ current, links }: TmuxSession, step: 1 | -1, needsAlert: boolean): Link {
  const others = links.slice(1).map((_, count) => linkAfter(current, step * (count + 1)));
  const link = others.find(({ alerts }) => !needsAlert || alerts.bell || alerts.activity || alerts.silence);
  if (!link) throw failed(`no ${step > 0 ? "next" : "previous"} window`);
  return link;
}

function lastOf({ lastLinks }: TmuxSession): Link {
  if (!lastLinks[0]) throw failed("no last window");
  return lastLinks[0];
}

function chosenBy({ flags, target: { session, link } }: Call<Target>): Link {
  if (flags.has("n") || flags.has("p")) return neighbour(session, flags.has("n") ? 1 : -1, false);
  return flags.has("l") || (flags.has("T") && link === session.current) ? lastOf(session) : link;
}

export const selectWindow = defineCommand({
  name: "select-window",
  alias: "selectw",
  summary: "Make a window its session's current one.",
  flags: "lnpTt:",
  operands: [0, 0],
  usage: "[-lnpT] [-t target-window]",
  target: { kind: "window" },
  run: (call) => select(call, chosenBy(call)),
});

export const nextWindow = defineCommand({
  name: "next-window",
  alias: "next",
  summary: "Select the next window, or the next with an alert.",
  flags: "at:",
  operands: [0, 0],
  usage: "[-a] [-t target-session]",
  target: { kind: "session" },
  run: (call) => select(call, neighbour(call.target.session, 1, call.flags.has("a"))),
});

export const previousWindow = defineCommand({
  name: "previous-window",
  alias: "prev",
  summary: "Select the previous window, or the previous with an alert.",
  flags: "at:",
  operands: [0, 0],
  usage: "[-a] [-t target-session]",
  target: { kind: "session" },
  run: (call) => select(call, neighbour(call.target.session, -1, call.flags.has("a"))),
});

export const lastWindow = defineCommand({
  name: "last-window",
  alias: "last",
  summary: "Select the window that was current before.",
  flags: "t:",
  operands: [0, 0],
  usage: "[-t target-session]",
  target: { kind: "session" },
  run: (call) => select(call, lastOf(call.target.session)),
});
