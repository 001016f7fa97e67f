import { failed } from "../../base/errors.ts";
import { list, optional, record, text, unchecked } from "../../base/shape.ts";
import { MAX_KDL_BYTES, parseKdl } from "../../config/kdl/parse.ts";
import type { Layout, PaneSpec, SwapLayouts, TabSpec } from "../../config/layouts/layout.ts";
import { readLayout } from "../../config/layouts/read.ts";
import { writeLayout } from "../../config/layouts/write.ts";
import type { SavedAsTmux } from "../../protocol/tmux.ts";
import type { FoundCommand } from "../../session/panes/found-command.ts";
import { MAX_PANES } from "../../session/panes/programs.ts";
import { looksRetitled } from "../../session/panes/shell-text.ts";
import { changeTab, namesProgram, SHELL, specsOf } from "../../session/panes/specs.ts";
import type { SavedTabState } from "../../session/panes/tabs.ts";
import { readStartup, type Startup } from "./startup.ts";

// The body of a save is an ordinary layout, and then a comment that holds, as JSON, what a layout cannot say.

const DETAILS_PREFIX = "// girih-details ";
const NO_SWAPS: SwapLayouts = { tiled: [], floating: [] };
const BARE_TAB: TabSpec = { tiled: { pane: SHELL }, floating: [] };

export interface SavedPane extends PaneSpec {
  /**
   * Set if the pane is a shell that was running this command. Its `program` is the closest equivalent that a layout can
   * express.
   */
  found?: FoundCommand;
  /** Its command is an agent's, and has never been run. */
  isUnstarted?: boolean;
}

/** The fields of a pane that a layout cannot express. */
type PaneDetails = Partial<
  Pick<SavedPane, "found" | "env" | "unconfirmed" | "program" | "cwd" | "conversation" | "isUnstarted">
>;

export type SavedTab = TabSpec & { savedState: SavedTabState };

export interface SavedSession extends Layout {
  tabs: readonly SavedTab[];
  /** Where the session was started. */
  origin: string;
  startup?: Startup;
  tmux?: SavedAsTmux | undefined;
}

/** `base`, `swaps` and `spec` are indexes into `Details.parts`. */
interface TabDetails extends Omit<SavedTabState, "base" | "swaps" | "hidden"> {
  base: number;
  swaps: number;
  hidden: { under: number; spec: number }[];
  /** What each pane shows, in the order of `savedPanesOf`. */
  texts?: string[];
  /** In the same order. Since format 2. */
  panes?: PaneDetails[];
}

interface Details {
  origin: string;
  /** Since format 2. */
  startup?: unknown;
  tmux?: unknown;
  tabs: TabDetails[];
  /** Small layouts, each written once however many tabs use it. */
  parts: string[];
}

const savedAsTmux = optional(record<SavedAsTmux>({ socketPath: text, configFiles: list(text), model: unchecked }));

export function savedPanesOf(tab: SavedTab): SavedPane[] {
  return [...specsOf(tab), ...tab.savedState.hidden.map(({ spec }) => spec)];
}

/** Throws if the layout is too large to parse again, so that it does not replace a readable save. */
function write(layout: Layout): string {
  const text = writeLayout(layout);
  if (Buffer.byteLength(text) <= MAX_KDL_BYTES) return text;
  throw failed(`Cannot save the session: its layout and commands come to more than ${MAX_KDL_BYTES / 2 ** 20} MiB.`);
}

function read(text: string): Layout {
  return readLayout({ document: parseKdl(text, "the saved session"), maxPanes: MAX_PANES });
}

/** Caches the KDL of base and swap layouts. They never change, and swap layouts are long and shared by most tabs. */
const partTexts = new WeakMap<TabSpec | SwapLayouts, string>();

function writePart(source: TabSpec | SwapLayouts): string {
  const [tab, swaps] = isSwaps(source) ? [BARE_TAB, source] : [source, NO_SWAPS];
  return write({ tabs: [tab], newTab: BARE_TAB, swaps });
}

function isSwaps(source: TabSpec | SwapLayouts): source is SwapLayouts {
  return Array.isArray(source.tiled);
}

/** KDL has no way to write bytes that are not UTF-8, nor the line at which an editor opens. */
function detailsOf({ found, env, unconfirmed, program, cwd, conversation, isUnstarted }: SavedPane): PaneDetails {
  const words = program.kind === "command" ? program.argv : program.kind === "edit" ? [program.file] : [];
  const fitsInKdl = words.every((word) => word.isWellFormed()) && !(program.kind === "edit" && program.line);
  return {
    found,
    env,
    unconfirmed,
    conversation,
    isUnstarted,
    program: fitsInKdl ? undefined : program,
    cwd: cwd?.isWellFormed() ? undefined : cwd,
  };
}

/**
 * Format 1 stores a command found in a shell as if it were a command pane. A pane is only certain to be a real command
 * pane if a layout names it or it closes on exit.
 */
function detailsInFormat1({ program }: PaneSpec, inLayouts: readonly PaneSpec[]): PaneDetails {
  if (program.kind !== "command" || program.closeOnExit) return {};
  if (inLayouts.some((slot) => namesProgram(slot.program, program))) return {};
  return looksRetitled(program.argv) ? { found: { argv: program.argv } } : { unconfirmed: true };
}

export function encodeSession(session: SavedSession): string {
  const parts = new Map<string, number>();
  const part = (source: TabSpec | SwapLayouts): number =>
    parts.getOrInsert(partTexts.getOrInsertComputed(source, writePart), parts.size);
  const tabs = session.tabs.map((tab): TabDetails => {
    const { base, swaps, hidden, ...plain } = tab.savedState;
    const texts = savedPanesOf(tab).map(({ contents }) => contents ?? "");
    return {
      ...plain,
      base: part(base),
      swaps: part(swaps),
      hidden: hidden.map(({ under, spec }) => ({ under, spec: part({ tiled: { pane: spec }, floating: [] }) })),
      texts: texts.some((text) => text !== "") ? texts : undefined,
      panes: savedPanesOf(tab).map(detailsOf),
    };
  });
  const details: Details = {
    origin: session.origin,
    startup: session.startup,
    tmux: session.tmux,
    tabs,
    parts: [...parts.keys()],
  };
  return `${write(session)}${DETAILS_PREFIX}${commentJson(details)}\n`;
}

/** JSON without the characters at which KDL would end a comment. */
export function commentJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The folder that a saved session was started in. */
export function originOf(body: string): string {
  return (JSON.parse(body.slice(body.lastIndexOf(`\n${DETAILS_PREFIX}`) + 1 + DETAILS_PREFIX.length)) as Details)
    .origin;
}

/** The fields that `change` returns override those of each saved pane. */
export function decodeSession(
  { format, body }: { format: number; body: string },
  change: (pane: SavedPane, startup: Startup | undefined) => Partial<SavedPane>,
): SavedSession {
  const split = body.lastIndexOf(`\n${DETAILS_PREFIX}`) + 1;
  const layout = read(body.slice(0, split));
  const details = JSON.parse(body.slice(split + DETAILS_PREFIX.length)) as Details;
  const parts = details.parts.map(read);
  const startup = readStartup(details.startup);
  const inLayouts = [layout.newTab, ...details.tabs.map(({ base }) => parts[base]!.tabs[0]!)].flatMap(specsOf);
  const tabs = layout.tabs.map((tab, position): SavedTab => {
    const { base, swaps, hidden, texts, panes, ...plain } = details.tabs[position]!;
    let index = 0;
    const complete = (pane: PaneSpec): PaneSpec => {
      const place = index++;
      const more = format === 1 ? detailsInFormat1(pane, inLayouts) : panes?.[place];
      const shown = { ...pane, ...more, contents: texts?.[place] || undefined };
      return { ...shown, ...change(shown, startup) };
    };
    const placed = changeTab(tab, complete);
    const savedState: SavedTabState = {
      ...plain,
      base: parts[base]!.tabs[0]!,
      swaps: parts[swaps]!.swaps,
      hidden: hidden.map(({ under, spec }) => ({ under, spec: complete(specsOf(parts[spec]!.tabs[0]!)[0]!) })),
    };
    return { ...placed, savedState };
  });
  return {
    ...layout,
    tabs,
    origin: details.origin,
    startup,
    tmux: savedAsTmux(details.tmux, { path: "tmux", dropped: () => {} }),
  };
}
