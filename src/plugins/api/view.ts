// What a bar or an overlay is told of its client's view, and how it asks to be shown.

import type { Keymap } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import type { Segment } from "../../config/segments.ts";
import type { Theme } from "../../config/themes/theme.ts";
import type { Direction, Size } from "../../layout/rect.ts";
import type { Badges } from "../../session/activity/attention.ts";
import type { KeyTable } from "../../session/focus/prefix.ts";
import type { Asked } from "../../session/focus/questions.ts";
import type { MobileMenu } from "../../session/model.ts";
import type { Held, OuterSession } from "../../session/state.ts";
import type { Popover } from "./fleet.ts";

/** The mode and settings of the client that a plugin instance draws for. */
export interface ModeInfo {
  mode: Mode;
  baseMode: Mode;
  keys: Keymap;
  /** In a mode of the user's own, for which `mode` says `tmux`, or within a sequence: the keys that can come next. */
  keyTable?: KeyTable | undefined;
  theme: Theme;
  sessionName: string;
  hideSessionName: boolean;
  /** The terminal's font has the arrow glyphs that separate ribbons. */
  arrowFonts: boolean;
  tabNumbers: boolean;
  /** How many watch the session with a read-only token. Absent unless they may. */
  watchers?: number | undefined;
}

/** The client's focused pane. */
export interface FocusInfo {
  /** The pane has no title row, so the tab bar shows its marks. */
  untitled: boolean;
  floating: boolean;
  scroll?: { position: number; total: number };
  /** What is being searched for in it. */
  caption?: string;
  held?: Held;
}

/** What one of the config's segments says now. */
export interface SegmentText extends Pick<Segment, "kind" | "label" | "maxWidth"> {
  text: string;
  /** The text says how its command failed. */
  isError?: boolean;
}

/** The sessions on either side of this one, as the client has them. */
export interface NestingInfo {
  host: OuterSession | undefined;
  /** The one in the focused pane. While `descended`, it gets all the keys. */
  guest: { name: string; descended: boolean; ascendKeys: readonly string[] } | undefined;
}

/** What a terminal in mobile mode shows around its pane. */
export interface MobileInfo {
  menu: MobileMenu | undefined;
  /** The modifiers that the next key gets. */
  sticky: number;
  question: Asked | undefined;
  isFitted: boolean;
  waysToPan: readonly Direction[];
  panes: readonly (Badges & { id: string; title: string; tabName: string; isFocused: boolean })[];
  /** Known soon after their list is opened. */
  otherSessions: readonly (Badges & { name: string })[] | undefined;
}

/** A built-in plugin to run as an overlay. Each client has one instance of it, whichever tab it is in. */
export interface OverlayRequest {
  name: string;
  configuration: Readonly<Record<string, string>>;
}

/** A framed box in a bottom corner of the tab, or over the focused pane. The size is that of its content. */
export interface Box extends Size {
  title: string;
  side: "left" | "right" | "pane";
}

/** What an instance has asked for through the commands of commands/view.ts. */
export interface Presentation {
  /** Above 0 if it can show notices and questions. */
  noticeRank: number;
  /** It had the highest rank in its client's last frame. */
  showsNotices: boolean;
  /** The overlay that runs while this plugin is in sight. */
  companion?: OverlayRequest | undefined;
  box?: Box | undefined;
  popover?: Popover | undefined;
  overlayKeys?: { keys: readonly string[]; allTyping: boolean } | undefined;
}
