// Turns girih's scene of a client into tmux's: borders behind the panes, and the status line and overlays in front.

import type { Paint } from "../../session/adapter.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import type { Client } from "../../session/state.ts";
import type { Scene, ScenePane } from "../../session/view/scene.ts";
import { expandToDraw } from "../formats/expand.ts";
import { drawPosition } from "../keys/copy/look.ts";
import type { TmuxPane } from "../model.ts";
import { option } from "../options/read.ts";
import { escapeStyles } from "../styles/text.ts";
import { messageOf } from "./message.ts";
import { drawMessage } from "./message-row.ts";
import { overlayOf, type Painting } from "./overlay.ts";
import { paneModeOf } from "./pane-mode.ts";
import { drawStatus, redrawAfter, statusInterval } from "./status.ts";
import type { View } from "./view.ts";
import { drawWindow, paneDefaults } from "./window.ts";

/** What comes of formats. A scene that is built again for output alone keeps it. */
interface Expanded {
  home: View["home"];
  key: string;
  borders: Painting | undefined;
  status: Painting | undefined;
  title: string | undefined;
  defaults: Map<TmuxPane, ReturnType<typeof paneDefaults>>;
}

const expanded = new WeakMap<Client, Expanded>();

function untilNextRedraw(view: View): number {
  const hasClock = view.scope.window.panes.some((pane) => paneModeOf(pane)?.name === "clock-mode");
  return Math.min(statusInterval(view), hasClock ? 1000 - (Date.now() % 1000) : Number.POSITIVE_INFINITY);
}

function expandedFor(view: View): Expanded {
  const { server, home, viewer, scope, viewport } = view;
  const key = `${home.revision} ${viewport.offset.x} ${viewport.offset.y}`;
  const known = expanded.get(viewer);
  if (known?.key === key && known.home === home) return known;
  const { session, window } = scope;
  const fresh: Expanded = {
    home,
    key,
    borders: undefined,
    status: drawStatus(view),
    title: undefined,
    defaults: new Map(),
  };
  if (!view.isGirihs) fresh.borders = drawWindow(view);
  if (option(server, "set-titles", session))
    fresh.title = expandToDraw(server, option(server, "set-titles-string", session), scope);
  for (const pane of window.panes) fresh.defaults.set(pane, paneDefaults(view, pane));
  redrawAfter(view, untilNextRedraw(view));
  expanded.set(viewer, fresh);
  return fresh;
}

/** The message, or else the prompt. girih's own notices count as messages where there is no bar for them. */
function drawMessageRow({ server, scope, viewport, viewer, isGirihs }: View): Painting[] {
  const notice = isGirihs || !viewer.notice ? undefined : escapeStyles(viewer.notice.text);
  const message = (scope.client && messageOf(scope.client)?.styled) ?? notice;
  if (message !== undefined) return [drawMessage(server, scope, viewport, message)];
  return (scope.client && overlayOf(scope.client, "prompt")?.draw(viewport)) ?? [];
}

export function drawScene(view: View, scene: Scene, { slots }: Arrangement, paint: Paint): Scene {
  const { server, scope, viewport, viewer } = view;
  const { borders, status, title, defaults } = expandedFor(view);
  let { cursor } = scene;
  const left = viewer.size.columns - viewport.size.columns;
  const place = (painting: Painting | undefined): ScenePane[] => {
    if (!painting || painting.rect.columns <= 0 || painting.rect.rows <= 0) return [];
    const pane = paint({ ...painting.rect, x: painting.rect.x + left }, painting.rows);
    if (painting.hasCursor) cursor = { pane };
    return [pane];
  };
  // A scene's pane has the very rectangle of its slot.
  const owners = new Map(scope.window.panes.map((pane) => [slots.get(pane.pane.id)?.inner, pane]));
  const popups = new Set(
    slots
      .values()
      .filter(({ pane }) => pane.popup)
      .map(({ inner }) => inner),
  );
  const modal = slots.get(viewer.modal?.id ?? "")?.inner;
  const ended = slots.get((scope.client && overlayOf(scope.client, "box")?.endedPane?.id) ?? "")?.inner;
  const [inWindow, inFront] = [[] as ScenePane[], [] as ScenePane[]];
  for (const shown of scene.panes) {
    const pane = owners.get(shown.inner);
    const mode = pane && paneModeOf(pane);
    if (pane) Object.assign(shown, defaults.get(pane));
    // The view follows the cursor, which output moves.
    if (pane === scope.pane && viewport.isBigger) shown.isMarked = true;
    if (popups.has(shown.inner))
      inFront.push(Object.assign(shown, scope.client && overlayOf(scope.client, "box")?.paneDefaults));
    else (shown.inner === modal ? inFront : inWindow).push(shown);
    for (const { x, columns, text } of pane ? drawPosition(server, pane) : [])
      inWindow.push(paint({ x: shown.inner.x + x, y: shown.inner.y, columns, rows: 1 }, [text]));
    if (mode) inWindow.push(paint(shown.inner, mode.draw(shown.inner, scope.client)));
    if (shown.inner === ended) cursor ??= { pane: shown };
    if (mode && cursor?.pane === shown) cursor = undefined;
  }
  if (scope.client && messageOf(scope.client)) cursor = undefined;
  const box = (scope.client && overlayOf(scope.client, "box")?.draw(viewport)) ?? [];
  const panes = [
    ...place(borders),
    ...inWindow,
    ...place(status),
    ...drawMessageRow(view).flatMap(place),
    ...box.flatMap(place),
    ...inFront,
  ];
  if (box.length > 0 && inFront.length === 0) cursor = undefined;
  return { ...scene, panes, cursor, title: title ?? (view.isGirihs ? scene.title : undefined) };
}
