import { printable } from "../base/printable.ts";
import { contains, type Rect } from "../layout/rect.ts";
import type { PaneContent, Scene, ScenePane } from "../session/view/scene.ts";
import { drawChrome } from "./chrome/chrome.ts";
import { Frame, type Picture } from "./frame.ts";
import { PaneSurface } from "./pane-surface.ts";
import type { TextTable } from "./text-table.ts";

/** A pane that has content, as placed in the current scene. */
export interface Layer {
  pane: ScenePane;
  content: PaneContent;
  surface: PaneSurface;
  /** The panes in front of it that hide some of its content. */
  covers: Rect[];
}

/** Puts a scene's panes and their frames together into one picture, and keeps that picture up to date. */
export class Compositor {
  /** From back to front. */
  layers: Layer[] = [];
  /** Some pane had a picture in view when the scene was last composed. */
  hasPictures = false;
  private readonly picture: Picture = {
    frame: new Frame(0, 0),
    cursor: { x: 0, y: 0, visible: false, shape: 0, color: 0 },
    title: "",
  };
  private scene: Scene | undefined;
  private cursorLayer: Layer | undefined;
  private surfacesMade = 0;

  constructor(private readonly texts: TextTable) {}

  /** The same picture is returned each time. Its frame is replaced when the window's size changes. */
  compose(scene: Scene, only?: PaneContent): Picture {
    const isNew = scene !== this.scene;
    if (isNew) this.arrange(scene);
    this.hasPictures = false;
    for (let index = 0; index < this.layers.length; index++) {
      const layer = this.layers[index]!;
      if (isNew || only === undefined || layer.content === only) layer.surface.refresh(layer.content);
      if (layer.surface.pictures.length > 0) this.hasPictures = true;
      if (isNew || layer.surface.frame.damageBottom > 0) this.copyContent(layer, isNew);
    }
    this.placeCursor(scene);
    return this.picture;
  }

  /** Every frame that refers to the text table. */
  frames(): Frame[] {
    return [this.picture.frame, ...this.layers.map(({ surface }) => surface.frame)];
  }

  private arrange(scene: Scene): void {
    const { picture } = this;
    const { columns, rows } = scene.size;
    if (columns !== picture.frame.columns || rows !== picture.frame.rows) picture.frame = new Frame(columns, rows);
    else for (let y = 0; y < rows; y++) picture.frame.erase(y, 0, columns);
    drawChrome({ frame: picture.frame, texts: this.texts, theme: scene.theme }, scene);
    picture.title = scene.title && printable(scene.title);

    const surfaces = new Map(this.layers.map(({ surface }) => [surface.terminal, surface]));
    this.layers = [];
    scene.panes.forEach((pane, index) => {
      const { content } = pane;
      if (content === undefined) return;
      const { terminal } = content;
      const surface = surfaces.get(terminal) ?? new PaneSurface(terminal, this.texts, ++this.surfacesMade);
      surfaces.delete(terminal);
      surface.place(pane, scene.theme);
      const inFront = scene.panes.slice(index + 1).map(({ rect }) => rect);
      this.layers.push({ pane, content, surface, covers: inFront.filter((rect) => overlap(rect, pane.inner)) });
    });
    this.cursorLayer = this.layers.find(({ pane }) => pane === scene.cursor?.pane);
    this.scene = scene;
  }

  /** Copies what changed on a pane's surface, or all that is on it, to where it can be seen. */
  private copyContent(layer: Layer, everything: boolean): void {
    const { frame } = this.picture;
    const { inner, rect } = layer.pane;
    const source = layer.surface.frame;
    const top = Math.max(0, inner.y + (everything ? 0 : source.damageTop));
    const bottom = Math.min(frame.rows, inner.y + (everything ? source.rows : source.damageBottom));
    const lengths = everything ? source.used : source.damageEnd;
    for (let y = top; y < bottom; y++) {
      this.copyUncovered(layer, 0, y, Math.max(0, inner.x), Math.min(frame.columns, inner.x + lengths[y - inner.y]!));
    }
    // A terminal scrolls whole rows, which would drag along any pane beside or in front of this one.
    const { scroll } = source;
    if (scroll !== undefined && rect.columns >= frame.columns && layer.covers.length === 0) {
      const moved = { top: inner.y + scroll.top, bottom: inner.y + scroll.bottom, distance: scroll.distance };
      if (moved.top >= 0 && moved.bottom <= frame.rows) frame.scroll = moved;
    }
    source.clearDamage();
  }

  /** Copies the parts of a span that lie outside the layer's covers, from `firstCover` on. */
  private copyUncovered(layer: Layer, firstCover: number, y: number, from: number, to: number): void {
    if (from >= to) return;
    for (let index = firstCover; index < layer.covers.length; index++) {
      const cover = layer.covers[index]!;
      if (y < cover.y || y >= cover.y + cover.rows || to <= cover.x || from >= cover.x + cover.columns) continue;
      this.copyUncovered(layer, index + 1, y, from, cover.x);
      this.copyUncovered(layer, index + 1, y, cover.x + cover.columns, to);
      return;
    }
    this.picture.frame.copy(y, from, to, layer.surface.frame, layer.pane.inner.x, layer.pane.inner.y);
  }

  private placeCursor(scene: Scene): void {
    const { cursor, frame } = this.picture;
    cursor.visible = false;
    if (this.cursorLayer === undefined) return;
    const { pane, surface, covers } = this.cursorLayer;
    const at = scene.cursor?.at;
    if (at === undefined && !surface.cursor.visible) return;
    const { column, row } = at ?? surface.cursor;
    cursor.x = pane.inner.x + column;
    cursor.y = pane.inner.y + row - surface.top;
    cursor.shape = at === undefined ? surface.cursor.shape || (pane.defaultCursor?.shape ?? 0) : 0;
    cursor.color = surface.cursor.color || (pane.defaultCursor?.color ?? 0);
    if (cursor.x < 0 || cursor.y < 0 || cursor.x >= frame.columns || cursor.y >= frame.rows) return;
    for (let index = 0; index < covers.length; index++) if (contains(covers[index]!, cursor)) return;
    cursor.visible = contains(pane.inner, cursor);
  }
}

function overlap(first: Rect, second: Rect): boolean {
  return (
    Math.max(first.x, second.x) < Math.min(first.x + first.columns, second.x + second.columns) &&
    Math.max(first.y, second.y) < Math.min(first.y + first.rows, second.y + second.rows)
  );
}
