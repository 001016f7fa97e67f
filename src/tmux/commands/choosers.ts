import { type Call, defineCommand } from "../command.ts";
import { bufferChooser, clientChooser, optionChooser, treeChooser } from "../draw/choices.ts";
import { type ChooserKind, type ChooserSettings, openChooser } from "../draw/chooser.ts";
import type { CommandList } from "../language/syntax.ts";
import type { Target } from "../model.ts";
import { isZoomed } from "../panes/geometry.ts";

const COMMON = "[-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] [template]";

function settingsOf({ flags, arguments: [template] }: Call<Target>): ChooserSettings {
  return {
    format: flags.get("F"),
    keyFormat: flags.get("K"),
    filter: flags.get("f"),
    order: flags.get("O")?.toLowerCase(),
    isReversed: flags.has("r"),
    template,
    hasPreview: flags.count("N") !== 1,
    skipsConfirming: flags.has("y"),
  };
}

/** With `-Z` the pane is zoomed for as long as the chooser is open. */
function choose(call: Call<Target>, kind: ChooserKind, settings: ChooserSettings = settingsOf(call)): void {
  const { server, flags, target } = call;
  const { pane } = target;
  const toggleZoom = (): CommandList => server.commands.parseWords(["resize-pane", "-Z", "-t", `%${pane.id}`]);
  const zooms = flags.has("Z") && !isZoomed(pane.window) && pane.window.panes.length > 1;
  const left = (): void => {
    if (zooms && server.panes.has(pane.id) && isZoomed(pane.window)) void server.commands.run(toggleZoom(), {});
  };
  if (openChooser(server, pane, kind, { ...settings, opener: call.client, left }) && zooms) call.insert(toggleZoom());
}

export const chooseTree = defineCommand({
  name: "choose-tree",
  summary: "Choose a session, a window or a pane from a list.",
  flags: "F:f:GK:NO:rst:wyZ",
  operands: [0, 1],
  usage: `[-GNrswZ] ${COMMON}`,
  target: { kind: "pane" },
  takesBlock: () => true,
  run(call) {
    const { server, flags, target } = call;
    const closes = flags.has("s") ? "sessions" : flags.has("w") ? "windows" : undefined;
    choose(call, treeChooser(server, call.client, target, { closes, showsGroups: flags.has("G") }));
  },
});

export const chooseBuffer = defineCommand({
  name: "choose-buffer",
  summary: "Choose a paste buffer from a list.",
  flags: "F:f:K:NO:rt:yZ",
  operands: [0, 1],
  usage: `[-NrZ] ${COMMON}`,
  target: { kind: "pane" },
  takesBlock: () => true,
  run: (call) => choose(call, bufferChooser(call.server, call.client, call.target.pane)),
});

export const chooseClient = defineCommand({
  name: "choose-client",
  summary: "Choose a client from a list.",
  flags: "F:f:K:NO:rt:yZ",
  operands: [0, 1],
  usage: `[-NrZ] ${COMMON}`,
  target: { kind: "pane" },
  takesBlock: () => true,
  run: (call) => choose(call, clientChooser(call.server, call.client)),
});

export const customizeMode = defineCommand({
  name: "customize-mode",
  summary: "Browse and set options in a list.",
  flags: "F:f:Nt:yZ",
  operands: [0, 0],
  usage: "[-NZ] [-F format] [-f filter] [-t target-pane]",
  target: { kind: "pane" },
  run: (call) => choose(call, optionChooser(call.server, call.target)),
});

export const findWindow = defineCommand({
  name: "find-window",
  alias: "findw",
  summary: "Choose among the panes whose text, title or window's name matches.",
  flags: "CiNrt:TZ",
  operands: [1, 1],
  usage: "[-CiNrTZ] [-t target-pane] match-string",
  target: { kind: "pane" },
  run(call) {
    const { server, flags, target, operands } = call;
    const how = ["r", "i"]
      .filter((letter) => flags.has(letter))
      .join("")
      .replace(/^./, "/$&");
    const pattern = flags.has("r") ? "#{wanted}" : "*#{wanted}*";
    const tests = {
      C: `#{C${how}:#{wanted}}`,
      N: `#{m${how}:${pattern},#{window_name}}`,
      T: `#{m${how}:${pattern},#{pane_title}}`,
    };
    const named = Object.entries(tests).filter(([letter]) => flags.has(letter));
    const filter = `#{||:${(named.length > 0 ? named : Object.entries(tests)).map(([, test]) => test).join(",")},0}`;
    const kind = treeChooser(server, call.client, target, { closes: undefined, showsGroups: false });
    choose(call, kind, { filter, variables: { wanted: operands[0]! }, hasPreview: true });
  },
});
