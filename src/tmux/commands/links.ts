// Gives windows other places.

import { failed } from "../../base/errors.ts";
import { type Call, defineCommand } from "../command.ts";
import { groupOf, linkAt } from "../lookup.ts";
import type { Target, TmuxSession } from "../model.ts";
import { option } from "../options/read.ts";
import { requireTarget, resolvePlace } from "../targets.ts";
import { freeIndex, linkWindow, makeRoom, renumber, replaceWindow, selectLink, swapWindows } from "../tree/links.ts";
import { closeLink } from "../tree/windows.ts";

function areGrouped(a: TmuxSession, b: TmuxSession): boolean {
  return a !== b && a.group !== undefined && a.group === b.group;
}

/** Links the source to the place that `-t` names. */
function link({ server, origin, flags, source }: Call<Partial<Target>, Target>): void {
  const place = resolvePlace(server, origin, flags.get("t"));
  const { session } = place;
  if (areGrouped(session, source.session)) throw failed("sessions are grouped");
  const isInserted = flags.has("a") || flags.has("b");
  const index = isInserted
    ? makeRoom(server, place.link ?? session.current, flags.has("b"))
    : (place.index ?? freeIndex(server, session));
  const taken = linkAt(session, index);
  if (taken?.window === source.window) throw failed(`same index: ${index}`);
  if (taken && !flags.has("k")) throw failed(`index in use: ${index}`);
  const linked = taken
    ? replaceWindow(server, taken, source.window)
    : linkWindow(server, session, index, source.window);
  if (server.marked?.link === source.link) server.marked = { ...server.marked, link: linked };
  if (!flags.has("d")) selectLink(server, linked);
}

export const linkWindowCommand = defineCommand({
  name: "link-window",
  alias: "linkw",
  summary: "Show a window in another place too.",
  flags: "abdks:t:",
  operands: [0, 0],
  usage: "[-abdk] [-s src-window] [-t dst-window]",
  source: { kind: "window" },
  run: link,
});

export const moveWindow = defineCommand({
  name: "move-window",
  alias: "movew",
  summary: "Move a window to another index or session, or renumber a session's windows.",
  flags: "abdkrs:t:",
  operands: [0, 0],
  usage: "[-abdkr] [-s src-window] [-t dst-window]",
  source: { kind: "window" },
  run(call): void {
    const { server, origin, flags, source } = call;
    if (flags.has("r")) {
      renumber(server, requireTarget(server, origin, "session", flags.get("t")).session);
      return;
    }
    link(call);
    closeLink(server, source.link);
    const { session } = source;
    if (!flags.has("s") && session.links.length > 0 && option(server, "renumber-windows", session))
      renumber(server, session);
  },
});

export const unlinkWindow = defineCommand({
  name: "unlink-window",
  alias: "unlinkw",
  summary: "Take a window out of one session.",
  flags: "kt:",
  operands: [0, 0],
  usage: "[-k] [-t target-window]",
  target: { kind: "window" },
  run({ server, flags, target: { session, link, window } }): void {
    if (!flags.has("k") && window.links.length === groupOf(server, session).length)
      throw failed("window only linked to one session");
    closeLink(server, link);
  },
});

export const swapWindow = defineCommand({
  name: "swap-window",
  alias: "swapw",
  summary: "Exchange two windows' places.",
  flags: "ds:t:",
  operands: [0, 0],
  usage: "[-d] [-s src-window] [-t dst-window]",
  source: { kind: "window", prefersMarked: true },
  target: { kind: "window" },
  run({ server, flags, source, target }): void {
    if (areGrouped(source.session, target.session)) throw failed("can't move window, sessions are grouped");
    if (source.window === target.window) return;
    swapWindows(server, source.link, target.link);
    if (server.marked?.link === source.link)
      server.marked = { ...server.marked, session: target.session, link: target.link };
    if (!flags.has("d")) return;
    selectLink(server, target.link);
    if (source.session !== target.session) selectLink(server, source.link);
  },
});
