import { failed } from "../../base/errors.ts";
import type { Size } from "../../layout/rect.ts";
import { findClient } from "../clients/find.ts";
import { type Call, defineCommand } from "../command.ts";
import { type BoxLooks, placeBox, requireLines } from "../draw/box.ts";
import { showClock } from "../draw/clock.ts";
import { optionLook } from "../draw/look.ts";
import { type MenuItem, openMenu, usualMenuLooks } from "../draw/menu.ts";
import { closeOverlay, overlayOf } from "../draw/overlay.ts";
import { showPaneNumbers } from "../draw/pane-numbers.ts";
import { Popup, type PopupSettings, showPopup } from "../draw/popup.ts";
import { redraw } from "../draw/redraw.ts";
import { commandsOf, expandCommand, runTemplate } from "../draw/template.ts";
import { overlayViewport } from "../draw/viewport.ts";
import { expand } from "../formats/expand.ts";
import { parseKeyName } from "../keys/names.ts";
import { textOf } from "../language/print.ts";
import type { Argument } from "../language/syntax.ts";
import type { Scope, Target, TmuxClient, TmuxPane } from "../model.ts";
import { option } from "../options/read.ts";
import { type Look, lookOf, parseStyle } from "../styles/style.ts";
import { spawningFor, specOf } from "../tree/spawn.ts";
import { lengthIn, numberIn } from "./lengths.ts";
import { programIn } from "./spawning.ts";

type PaneCall = Call<Target>;

function scopeFor(call: PaneCall, client: TmuxClient): Scope & Target {
  return { ...call.scope, ...call.target, client };
}

/** As in tmux, a style that is wrong leaves the option's. */
function lookFrom(style: string | undefined, usual: Look): Look {
  return lookOf((style === undefined ? undefined : parseStyle(style)) ?? usual);
}

/** Reads `-s`, `-S` and `-b`. */
function boxLooks({ flags }: PaneCall, usual: BoxLooks, linesOption: string): BoxLooks {
  return {
    look: lookFrom(flags.get("s"), usual.look),
    borderLook: lookFrom(flags.get("S"), usual.borderLook),
    lines: requireLines(flags.get("b") ?? usual.lines, linesOption),
  };
}

function place(call: PaneCall, client: TmuxClient, size: Size): { x: number; y: number } {
  const { server, flags } = call;
  const [viewport, scope] = [overlayViewport(server, client)!, scopeFor(call, client)];
  return placeBox(
    server,
    { client, viewport, scope, pointer: call.origin.mouse?.event, x: flags.get("x"), y: flags.get("y") },
    size,
  );
}

/** An item whose name expands to nothing is left out, and so is a rule at the top or after another. */
function menuItems(call: PaneCall, scope: Scope): ((MenuItem & { command: Argument }) | undefined)[] {
  const items: ReturnType<typeof menuItems> = [];
  const words = call.arguments;
  for (let at = 0; at < words.length; ) {
    const format = textOf(words[at++]!);
    if (format === "") {
      if (items.at(-1)) items.push(undefined);
      continue;
    }
    const [key, command] = [words[at++], words[at++]];
    if (key === undefined || command === undefined) throw failed("not enough arguments");
    const name = expand(call.server, format, scope);
    if (name === "") continue;
    const isDisabled = name.startsWith("-");
    const expanded = expandCommand(call.server, command, scope);
    items.push({ name: name.slice(Number(isDisabled)), key: parseKeyName(textOf(key)), isDisabled, command: expanded });
  }
  return items;
}

export const displayMenu = defineCommand({
  name: "display-menu",
  alias: "menu",
  summary: "Show a client a menu of commands.",
  flags: "b:c:C:H:s:S:MOt:T:x:y:",
  operands: [1, Number.POSITIVE_INFINITY],
  usage:
    "[-MO] [-b border-lines] [-c target-client] [-C starting-choice] [-H selected-style] [-s style] [-S border-style] [-t target-pane] [-T title] [-x position] [-y position] name [key] [command] ...",
  target: { kind: "pane" },
  takesBlock(index, _flags, operands): boolean {
    // An item is a name, a key and a command, and a separator only an empty name.
    let item = 0;
    while (item + 2 < index) item += operands[item] === "" ? 1 : 3;
    return item + 2 === index && operands[item] !== "";
  },
  waits: true,
  async run(call) {
    const { server, flags, origin } = call;
    const client = findClient(server, origin, flags.get("c"));
    if (!client.viewer || overlayOf(client, "box")) return;
    const scope = scopeFor(call, client);
    const start = flags.get("C") ?? "0";
    const selected = start === "-" ? undefined : numberIn("starting choice", start, 0);
    const items = menuItems(call, scope);
    const usual = usualMenuLooks(server, scope);
    const hasMouse = origin.mouse !== undefined || flags.has("M");
    const { promise, resolve } = Promise.withResolvers<number | undefined>();
    openMenu(server, client, {
      ...boxLooks(call, usual, "menu-border-lines"),
      selectedLook: lookFrom(flags.get("H"), usual.selectedLook),
      title: expand(server, flags.get("T") ?? "", scope),
      items,
      selected: hasMouse ? undefined : selected,
      mouse: hasMouse ? (flags.has("O") ? "click" : "release") : "ignored",
      place: (size) => place(call, client, size),
      chosen: resolve,
    });
    const item = items[(await promise) ?? -1];
    if (item) runTemplate(server, item.command, [], { client, current: call.target, mouse: origin.mouse });
  },
});

function popupSettings(call: PaneCall, before: PopupSettings): PopupSettings {
  const { flags } = call;
  const keeps = !flags.has("N") && !flags.has("E") && !flags.has("k");
  const looks = boxLooks(call, before, "popup-border-lines");
  return {
    ...looks,
    lines: flags.has("B") ? "none" : looks.lines,
    title: flags.has("T") ? expand(call.server, flags.get("T")!, call.scope) : before.title,
    closesOn: keeps ? before.closesOn : (["key", "exit", "success"] as const)[Math.min(2, flags.count("E"))]!,
    takesAnyKey: keeps ? before.takesAnyKey : flags.has("k"),
  };
}

function extentOf(text: string | undefined, whole: number, what: string): number {
  return text === undefined ? whole >> 1 : numberIn(what, `${lengthIn(what, text, whole)}`, 1, whole);
}

export const displayPopup = defineCommand({
  name: "display-popup",
  alias: "popup",
  summary: "Run a program in a box over a client's view.",
  flags: "Bb:Cc:d:e:Eh:kNs:S:t:T:w:x:y:",
  operands: [0, Number.POSITIVE_INFINITY],
  usage:
    "[-BCEkN] [-b border-lines] [-c target-client] [-d start-directory] [-e environment] [-h height] [-s style] [-S border-style] [-t target-pane] [-T title] [-w width] [-x position] [-y position] [shell-command [argument ...]]",
  target: { kind: "pane" },
  waits: true,
  async run(call) {
    const { server, flags, target } = call;
    const client = findClient(server, call.origin, flags.get("c"));
    const open = overlayOf(client, "box");
    if (flags.has("C")) return closeOverlay(client, "box");
    if (open instanceof Popup) {
      open.settings = popupSettings(call, open.settings);
      return redraw(client);
    }
    const room = overlayViewport(server, client)?.size;
    if (!room) throw failed("the client has no terminal to show a popup on");
    if (open) return;
    const scope = scopeFor(call, client);
    const size = {
      rows: extentOf(flags.get("h"), room.rows, "height"),
      columns: extentOf(flags.get("w"), room.columns, "width"),
    };
    const settings = popupSettings(call, {
      look: optionLook(server, "popup-style", scope),
      borderLook: optionLook(server, "popup-border-style", scope),
      lines: option(server, "popup-border-lines", target.window),
      title: "",
      closesOn: "key",
      takesAnyKey: false,
    });
    if (settings.lines !== "none" && Math.min(size.columns, size.rows) < 3) return;
    const spawn = programIn(call, target, "d");
    const spec = specOf(server, { ...spawn, command: spawn.command.join("") === "" ? [] : spawn.command });
    const rect = { ...size, ...place(call, client, size) };
    const status = await spawningFor(server, target.session, () => showPopup(server, client, spec, rect, settings));
    if (call.client && !call.client.session) call.client.status = status;
  },
});

export const displayPanes = defineCommand({
  name: "display-panes",
  alias: "displayp",
  summary: "Show a client the numbers of its panes, and run a command on the one whose number it presses.",
  flags: "bd:Nt:",
  operands: [0, 1],
  usage: "[-bN] [-d duration] [-t target-client] [template]",
  takesBlock: () => true,
  waits: true,
  run(call) {
    const { server, flags, origin } = call;
    const client = findClient(server, origin, flags.get("t"));
    if (!client.viewer || overlayOf(client, "box")) return;
    const delay = flags.has("d")
      ? numberIn("delay", flags.get("d")!, 0)
      : option(server, "display-panes-time", client.session);
    const [template = 'select-pane -t "%%%"'] = call.arguments;
    const show = (chosen: (pane: TmuxPane | undefined) => void): void =>
      showPaneNumbers(server, client, { delay, ignoresKeys: flags.has("N"), chosen });
    if (flags.has("b")) return show((pane) => pane && runTemplate(server, template, [`%${pane.id}`], { client }));
    return new Promise<TmuxPane | undefined>(show).then((pane) => {
      if (pane) call.insert(commandsOf(server, template, [`%${pane.id}`], origin));
    });
  },
});

export const clockMode = defineCommand({
  name: "clock-mode",
  summary: "Show a clock in a pane, until a key is pressed.",
  flags: "t:",
  operands: [0, 0],
  usage: "[-t target-pane]",
  target: { kind: "pane" },
  run: ({ server, target }) => showClock(server, target.pane),
});
