import type { FloatingGeometry } from "../../layout/floating.ts";
import type { SwapLayout } from "../../layout/swap-layouts.ts";
import type { Template } from "../../layout/template.ts";
import type { GivenLayout } from "../../protocol/messages.ts";
import type { Conversation } from "../agents/conversation.ts";
import type { KdlNode } from "../kdl/nodes.ts";
import type { PaneAttributes } from "./pane-attributes.ts";

/** What runs in a pane. */
export type Program = Readonly<
  | { kind: "shell" }
  | { kind: "command"; argv: readonly string[]; closeOnExit?: boolean }
  /** The user's editor on a file (relative to the pane's directory), deleted afterwards if it is `temporary`. */
  | { kind: "edit"; file: string; line?: number; temporary?: boolean }
  /** `url` may be an alias, which is resolved when the pane opens. */
  | { kind: "plugin"; url: string; configuration: Readonly<Record<string, string>>; mayExec?: true }
>;

/** A setting that keeps a sandboxed plugin from starting until the user asks. It is saved with the other settings. */
export const HELD_SETTING = "_from_downloaded_layout";

/** A command line that a resurrected shell puts at its prompt. */
export interface OfferedLine {
  text: string;
  /** The name of the shell that it was typed in. */
  shell?: string;
  /** It does here what it did then, so it may be run unasked. */
  isSure?: boolean;
  /** It is just a program and its arguments. */
  isPlain?: boolean;
  /** It is yet to be run, or yet to be typed, or is at the prompt now. */
  stage: "run" | "type" | "typed";
}

/** A pane that has not been opened yet. */
export interface PaneSpec {
  program: Program;
  attributes: PaneAttributes;
  /** The tab's directory joined with the pane's. If relative, it starts from the layout's. */
  cwd?: string;
  /** Variables of its own, over the session's. They may be secrets, so a dumped layout leaves them out. */
  env?: Readonly<Record<string, string>>;
  focus?: boolean;
  /** The command waits for Enter. */
  suspended?: boolean;
  /** Text shown in the pane before its program writes any. */
  contents?: string;
  offer?: OfferedLine;
  conversation?: Conversation;
  /** The command may be only a part of a typed line, so it runs only on Enter. */
  unconfirmed?: boolean;
}

export interface FloatingPaneSpec extends PaneSpec {
  geometry: FloatingGeometry;
}

export interface TabSpec {
  name?: string;
  focus?: boolean;
  hideFloating?: boolean;
  tiled: Template<PaneSpec>;
  floating: readonly FloatingPaneSpec[];
}

export interface SwapLayouts {
  tiled: readonly SwapLayout<Template<PaneSpec>>[];
  floating: readonly SwapLayout<FloatingPaneSpec[]>[];
}

export interface Layout {
  /** The tabs that the layout opens: at least one. */
  tabs: readonly TabSpec[];
  /** A tab opened later. */
  newTab: TabSpec;
  swaps: SwapLayouts;
  /** Kept apart from the panes' own, because `--cwd` replaces it. If relative, it starts from the caller's. */
  cwd?: string;
  /** The file's other top-level nodes: config for a session that the layout starts. */
  config?: KdlNode[];
}

/** Where a layout comes from: its text, or else a name, path or URL. */
export interface LayoutSource {
  text?: string;
  name?: string;
  /** The file that `name` stands for, if the caller has read it. */
  given?: GivenLayout | undefined;
  /** Where bare names are looked up. */
  folder?: string;
  /** Where relative paths start. */
  cwd: string;
}
