// What the choosers list, and what their keys do.

import { printable } from "../../base/printable.ts";
import { EVER, linesFrom } from "../../session/text/lines.ts";
import type { PasteBuffer } from "../../session/text/paste-buffers.ts";
import { listBuffers } from "../buffers.ts";
import { attachedClients } from "../clients/find.ts";
import { groupOf, locate, mayEnter, sessionsByName, targetOf } from "../lookup.ts";
import type { Link, Target, TmuxClient, TmuxPane, TmuxServer, TmuxSession } from "../model.ts";
import type { OptionDeclaration } from "../options/declaration.ts";
import { option, optionItems, optionText } from "../options/read.ts";
import { OPTIONS, type OptionName } from "../options/table.ts";
import type { Choice, ChooserAction, ChooserKind } from "./chooser.ts";

const PREVIEW_BYTES = 16 * 1024;

type Orders<Item> = Readonly<Record<string, (item: Item) => number | string>>;

function sorted<Item>(items: readonly Item[], orders: Orders<Item>, order: string, isReversed: boolean): Item[] {
  const keyOf = Object.hasOwn(orders, order) ? orders[order]! : Object.values(orders)[0]!;
  const result = items.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : Number(keyOf(a) > keyOf(b))));
  return isReversed ? result.reverse() : result;
}

function screenOf({ window, pane }: TmuxPane): string[] {
  const terminal = window.home.paneRuntime.screenOf(pane)?.terminal;
  return terminal ? linesFrom(terminal, terminal.screenTop, EVER, { join: false }).map(({ text }) => text) : [];
}

function withTarget(label: string, command: string, ...flags: string[]): ChooserAction {
  return { label, words: ({ target }) => [command, ...flags, target] };
}

const SESSION_ORDERS: Orders<TmuxSession> = {
  index: ({ id }) => id,
  name: ({ name }) => name,
  time: ({ activeAt }) => -activeAt,
};
const LINK_ORDERS: Orders<Link> = {
  index: ({ index }) => index,
  name: ({ window }) => window.name,
  time: ({ window }) => -window.activeAt,
};

export interface TreeShape {
  /** Sessions or windows start closed. */
  closes: "sessions" | "windows" | undefined;
  /** Every session of a group is listed, and not just one. */
  showsGroups: boolean;
}

export function treeChooser(
  server: TmuxServer,
  opener: TmuxClient | undefined,
  from: Target,
  { closes, showsGroups }: TreeShape,
): ChooserKind {
  const ofPane = (link: Link, pane: TmuxPane): Choice => ({
    target: `=${link.session.name}:${link.index}.%${pane.id}`,
    name: String(option(server, "pane-base-index", link.window) + link.window.panes.indexOf(pane)),
    scope: targetOf(link, pane),
    format: '#{pane_current_command}#{?pane_active,*,}#{?pane_marked,M,} "#{pane_title}"',
    isCurrent: link === from.link && pane === from.pane,
    preview: () => screenOf(pane),
  });
  const ofLink = (link: Link): Choice => ({
    target: `=${link.session.name}:${link.index}.`,
    name: String(link.index),
    scope: { session: link.session, link, window: link.window },
    format: "#{window_name}#{window_flags}",
    ...(link.window.panes.length > 1 && { children: link.window.panes.map((pane) => ofPane(link, pane)) }),
    startsClosed: closes !== undefined,
    isCurrent: link === from.link,
    preview: () => screenOf(link.window.active),
  });
  const standsForGroup = (session: TmuxSession): boolean =>
    session === (session.group === from.session.group && session.group ? from.session : groupOf(server, session)[0]);
  const kill = ({ scope, target }: Choice): string[] => [
    scope.pane ? "kill-pane" : scope.link ? "kill-window" : "kill-session",
    "-t",
    target,
  ];
  return {
    name: "tree-mode",
    orders: Object.keys(SESSION_ORDERS),
    choices: (order, isReversed) =>
      sorted(sessionsByName(server), SESSION_ORDERS, order, isReversed)
        .filter((session) => mayEnter(opener, session) && (showsGroups || standsForGroup(session)))
        .map((session) => ({
          target: `=${session.name}:`,
          name: session.name,
          scope: { session },
          format:
            "#{session_windows} windows#{?session_grouped, (group #{session_group}),}#{?session_attached, (attached),}",
          children: sorted(session.links, LINK_ORDERS, order, isReversed).map(ofLink),
          startsClosed: closes === "sessions",
          isCurrent: session === from.session,
          preview: () => screenOf(session.current.window.active),
        })),
    actions: {
      Enter: { ...withTarget("Go", "switch-client", "-Z", "-t"), leaves: true },
      x: { label: "Kill", words: kill, needsConfirming: true },
      m: withTarget("Mark", "select-pane", "-m", "-t"),
      M: { label: "Unmark", words: () => ["select-pane", "-M"] },
    },
  };
}

export function bufferChooser(server: TmuxServer, opener: TmuxClient | undefined, pane: TmuxPane): ChooserKind {
  const paste = { ...withTarget("Paste", "paste-buffer", "-p", "-b"), leaves: true };
  // They are listed newest first.
  const orders: Orders<PasteBuffer> = { time: () => 0, name: ({ name }) => name, size: ({ bytes }) => -bytes };
  return {
    name: "buffer-mode",
    orders: Object.keys(orders),
    choices: (order, isReversed) =>
      sorted(listBuffers(server, opener), orders, order, isReversed).map((buffer) => ({
        target: buffer.name,
        name: buffer.name,
        scope: { ...locate(pane), buffer: buffer.name },
        format: "#{t/p:buffer_created}: #{buffer_sample}",
        preview: () =>
          buffer
            .read(PREVIEW_BYTES)
            .split("\n")
            .map((line) => printable(line, " ")),
      })),
    actions: { Enter: paste, p: paste, d: withTarget("Delete", "delete-buffer", "-b") },
  };
}

const CLIENT_ORDERS: Orders<TmuxClient> = {
  name: ({ name }) => name,
  size: ({ viewer }) => (viewer ? viewer.client.size.columns * 0x10000 + viewer.client.size.rows : 0),
  creation: ({ createdAt }) => -createdAt,
  activity: ({ activeAt }) => -activeAt,
};

export function clientChooser(server: TmuxServer, opener: TmuxClient | undefined): ChooserKind {
  const detach = withTarget("Detach", "detach-client", "-t");
  return {
    name: "client-mode",
    orders: Object.keys(CLIENT_ORDERS),
    choices: (order, isReversed) =>
      sorted(
        attachedClients(server).filter(({ session }) => mayEnter(opener, session!)),
        CLIENT_ORDERS,
        order,
        isReversed,
      ).map((client) => ({
        target: client.name,
        name: client.name,
        scope: { client, session: client.session },
        format: "#{t/p:client_activity}: session #{session_name}",
        preview: () => screenOf(client.session!.current.window.active),
      })),
    actions: {
      Enter: { ...detach, leaves: true },
      d: detach,
      x: withTarget("Hang up", "detach-client", "-P", "-t"),
      z: withTarget("Suspend", "suspend-client", "-t"),
    },
  };
}

export function optionChooser(server: TmuxServer, target: Target): ChooserKind {
  const { session, window, pane } = target;
  const holders = { server: undefined, session, window, pane };
  const textOf = (name: string): string => optionText(server, name, target) ?? "";
  const namesIn = (scopes: readonly string[]): string[] =>
    [...OPTIONS]
      .filter(([, { scope, isHook }]) => scopes.includes(scope) && !isHook)
      .flatMap(([name, { separators, scope }]) =>
        separators === undefined
          ? name
          : Object.keys(optionItems(server, name as OptionName, holders[scope])).map((index) => `${name}[${index}]`),
      );
  const declarationOf = (name: string): OptionDeclaration | undefined => OPTIONS.get(name.split("[", 1)[0]!);
  const ofOption = (name: string): Choice => ({
    target: name,
    name,
    scope: { ...target, variables: { is_option: "1", is_key: "0", option_name: name, option_value: textOf(name) } },
    format: "#{option_value}",
    preview: () => [declarationOf(name)?.summary ?? "", declarationOf(name)?.choices?.join(", ") ?? ""],
  });
  const group = (name: string, scopes: string[]): Choice => ({
    target: name,
    name,
    scope: target,
    format: "",
    startsClosed: true,
    isHeading: true,
    children: namesIn(scopes).sort().map(ofOption),
  });
  /** The flags that reach the store which the value comes from. */
  const storeOf = (name: string): string[] => {
    const bare = name.split("[", 1)[0]!;
    return bare in pane.options ? ["-p"] : bare in window.options || bare in session.options ? [] : ["-g"];
  };
  const set = (label: string, flags: (name: string) => string[]): ChooserAction => ({
    label,
    asks: ({ target: name }) => textOf(name),
    words: ({ target: name }, value) => ["set-option", ...flags(name), "--", name, value],
  });
  const unset: ChooserAction = {
    label: "Unset",
    needsConfirming: true,
    words: ({ target: name }) => ["set-option", "-u", ...storeOf(name), name],
  };
  return {
    name: "options-mode",
    orders: ["name"],
    choices: () => [
      group("Server options", ["server"]),
      group("Session options", ["session"]),
      group("Window and pane options", ["window", "pane"]),
    ],
    actions: {
      Enter: set("Set", storeOf),
      s: set("Set here", () => []),
      S: set("Set globally", () => ["-g"]),
      u: unset,
    },
  };
}
