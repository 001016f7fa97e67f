import type { MouseEvent } from "../../../input/mouse.ts";
import type { Point } from "../../../layout/rect.ts";
import { markChanged } from "../../../session/changes.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import { isPlugin } from "../../../session/lookup.ts";
import type { Client, Pane } from "../../../session/state.ts";
import { movePointer } from "../../../session/view/highlights.ts";
import { contentCell, isOnContent, type MouseContext } from "./context.ts";
import { sidesAt } from "./frames.ts";

/** What the pointer does with no button down. Terminals report every cell it crosses, so only a change is drawn. */
export class Hover {
  /** The plugin that has been told that the pointer is over it. */
  private plugin: Pane | undefined;

  constructor(private readonly context: MouseContext) {}

  move(slot: Slot | undefined, event: MouseEvent): void {
    const { context } = this;
    const { options } = context;
    const content = slot && isOnContent(slot, event) ? slot : undefined;
    if (content && options.focus_follows_mouse && this.isInFocusedLayer(content)) context.focus(content.pane);

    const plugin = content && options.mouse_hover_effects && isPlugin(content.pane) ? content.pane : undefined;
    if (this.plugin && this.plugin !== plugin) context.tellPlugin(this.plugin, "leave", { x: 0, y: 0 });
    this.plugin = plugin;
    if (content && plugin) context.tellPlugin(plugin, "hover", contentCell(content, event));
    else if (content && content.pane === context.view.focused) context.forward(content, event);

    const framed = slot && options.advanced_mouse_actions && options.mouse_hover_effects;
    const spot =
      content && !isPlugin(content.pane) ? { pane: content.pane, ...contentCell(content, event) } : undefined;
    this.show(framed ? this.at(slot, event) : undefined, spot);
  }

  clear(): void {
    this.show(undefined);
  }

  /** Passing over a pane must not hide or show the floating ones. */
  private isInFocusedLayer({ floating }: Slot): boolean {
    const { focused, arrangement } = this.context.view;
    return floating === (focused !== undefined && arrangement.slots.get(focused.id)?.floating);
  }

  /** The pointer usually rests on the focused pane, so there only the frame shows a hover. */
  private at(slot: Slot, point: Point): Client["hover"] {
    const { context } = this;
    const { pane } = slot;
    const onBorder = sidesAt(context, slot, point).length > 0;
    if (!pane.selectable || (pane === context.view.focused && !onBorder)) return undefined;
    if (!context.options.mouse_hover_tips) return { paneId: pane.id };
    return { paneId: pane.id, hint: onBorder ? this.borderHint(slot) : this.groupHint(pane) };
  }

  private borderHint({ floating }: Slot): string {
    const drag = floating ? "<Drag> move, Ctrl <Drag> resize" : "<Drag> resize";
    return this.context.options.mouse_scroll_resize ? `${drag}, Ctrl <Wheel> grow or shrink` : drag;
  }

  private groupHint(pane: Pane): string {
    const { group } = this.context.client;
    const click = group.includes(pane.id) ? "Alt <Click> ungroup" : "Alt <Click> group";
    return group.length > 0 ? `${click}, Alt <Right-click> ungroup all` : click;
  }

  private show(hover: Client["hover"], spot?: Point & { pane: Pane }): void {
    const { runtime, client } = this.context;
    if (!movePointer(runtime.session, client, spot, hover)) return;
    // Only this client sees a hover, so the session has not changed.
    markChanged(runtime.session);
  }
}
