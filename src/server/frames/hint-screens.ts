// Draws a client's hints in place of its panes' own text.

import { rolesOf } from "../../config/themes/roles.ts";
import type { Theme } from "../../config/themes/theme.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { hintsFit } from "../../session/hints/hints.ts";
import type { HintedPane } from "../../session/hints/shown.ts";
import type { Client, Session } from "../../session/state.ts";
import type { PaneContent, Scene } from "../../session/view/scene.ts";
import { DEFAULT_COLOR } from "../../vt/color.ts";
import { sgrParameters } from "../../vt/sgr-text.ts";
import { BOLD, DIM } from "../../vt/style.ts";
import { createInertScreen } from "../panes/inert-screen.ts";
import { NO_WRAP } from "./overlay.ts";

function style(foreground: number, background: number, attributes: number): string {
  return `\x1b[${sgrParameters(foreground, background, DEFAULT_COLOR, attributes)}m`;
}

function at(x: number, y: number, text: string): string {
  return `\x1b[${y + 1};${x + 1}H${text}`;
}

/** The text is faint, the matches that can still be typed have colour, and the rest of each label covers its start. */
function draw({ size, rows, hints }: HintedPane, typed: string, theme: Theme): PaneContent {
  const { faint, accent, currentMatch } = rolesOf(theme);
  const left = hints.filter(({ label }) => label.startsWith(typed));
  const labels = left.map(({ label, pieces: [head] }) => {
    const rest = label.slice(typed.length);
    return at(Math.max(0, Math.min(head!.x, size.columns - rest.length)), head!.y, rest);
  });
  const screen = createInertScreen(size);
  screen.terminal.writeText(
    [
      // xterm draws dim text darker, even on white.
      NO_WRAP + style(faint, DEFAULT_COLOR, faint === DEFAULT_COLOR ? DIM : 0),
      ...rows.map((text, y) => at(0, y, text)),
      style(accent, DEFAULT_COLOR, 0),
      ...left.flatMap(({ pieces }) => pieces.map(({ x, y, text }) => at(x, y, text))),
      style(currentMatch.foreground, currentMatch.background, BOLD),
      ...labels,
    ].join(""),
  );
  return screen;
}

export function withHints(scene: Scene, session: Session, { hints }: Client, arrangement: Arrangement): Scene {
  if (!hints || !hintsFit(hints, arrangement)) return scene;
  const byContent = new Map<PaneContent | undefined, HintedPane>(
    hints.panes.map((hinted) => [session.paneRuntime.screenOf(session.panes[hinted.paneId]!), hinted]),
  );
  const panes = scene.panes.map((pane) => {
    const hinted = pane.content && byContent.get(pane.content);
    return hinted ? { ...pane, content: draw(hinted, hints.typed, scene.theme), highlights: undefined } : pane;
  });
  return { ...scene, panes, cursor: undefined };
}
