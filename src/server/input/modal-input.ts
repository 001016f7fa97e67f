import type { InputEvent } from "../../input/decoder.ts";
import { bindingFor, keyName } from "../../input/key.ts";
import { isModifierKey } from "../../input/key-codes.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import { contains } from "../../layout/rect.ts";
import type { PluginInstances } from "../../plugins/host/instances.ts";
import type { PluginInput } from "../../plugins/host/running-plugin.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { markChanged } from "../../session/changes.ts";
import { modalSlot } from "../../session/focus/modal.ts";
import { PANE_KEYS } from "../../session/focus/pane-numbers.ts";
import { MAX_FIELD_BYTES } from "../../session/focus/text-field.ts";
import type { Client, Pane, PaneId, Session } from "../../session/state.ts";
import { CANCEL_KEYS } from "../../ui/kit/page.ts";

export interface ModalServices {
  readonly session: Session;
  readonly plugins: Pick<PluginInstances, "send">;
  noteInput(client: Client): void;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Takes a client's input, ahead of its bindings, while it has a modal open or the panes' numbers shown. */
export class ModalInput {
  private pasted: Buffer | undefined;

  constructor(
    private readonly runtime: ModalServices,
    private readonly client: Client,
  ) {}

  /** Returns whether it took the event. */
  handle(event: InputEvent): boolean {
    const { modal, numberedPanes } = this.client;
    if (this.pasted && (event.type === "paste" || event.type === "paste-end")) return this.paste(event);
    if (event.type === "key" && (event.key.action === "release" || isModifierKey(event.key.name))) return false;
    if (numberedPanes) return this.choosePane(numberedPanes, event);
    if (!modal) return false;
    if (event.type === "mouse") return this.point(modal, event.mouse);
    // Not left to the plugin, or one that had failed would keep the keyboard for good.
    if (event.type === "key" && CANCEL_KEYS.includes(keyName(event.key))) this.close();
    else if (event.type === "key") this.send({ type: "key", data: event.key });
    else if (event.type === "paste-start") this.pasted = Buffer.alloc(0);
    else return false;
    return true;
  }

  /** Any key puts the numbers away. So does a click or a paste, which then does what it always does. */
  private choosePane(ids: readonly PaneId[], event: InputEvent): boolean {
    const { runtime, client } = this;
    const isClick = event.type === "mouse" && event.mouse.action === "press";
    if (event.type !== "key" && event.type !== "paste-start" && !isClick) return false;
    client.numberedPanes = undefined;
    markChanged(runtime.session);
    if (event.type !== "key") return false;
    runtime.noteInput(client);
    const paneId = bindingFor(new Map(ids.map((id, place) => [PANE_KEYS[place]!, id])), event.key);
    if (paneId) runtime.run(client, [{ name: "focus-pane-id", args: { paneId } }]);
    return true;
  }

  private paste(event: InputEvent): true {
    const pasted = this.pasted!;
    if (event.type !== "paste") {
      this.pasted = undefined;
      this.send({ type: "paste", data: pasted.toString() });
    } else if (pasted.length < MAX_FIELD_BYTES) this.pasted = Buffer.concat([pasted, event.bytes]);
    return true;
  }

  private point(modal: Pane, event: MouseEvent): boolean {
    const { rect, inner } = modalSlot(this.client, modal);
    const { action, button } = event;
    const at = { x: event.x - inner.x, y: event.y - inner.y };
    if (action === "press" && !contains(rect, event)) this.close();
    else if (action === "press" && button === "left") this.send({ type: "mouse", data: { action: "click", ...at } });
    else if (button === "up" || button === "down")
      this.send({ type: "mouse", data: { action: `wheel-${button}`, ...at } });
    // A drag that began before the modal opened has still to end.
    return action !== "release";
  }

  private close(): void {
    this.runtime.run(this.client, [{ name: "close-modal" }]);
  }

  private send(input: PluginInput): void {
    const { runtime, client } = this;
    runtime.noteInput(client);
    if (client.modal && runtime.plugins.send(client.modal, client, input)) markChanged(runtime.session);
  }
}
