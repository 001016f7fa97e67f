import { failed } from "../../base/errors.ts";
import { PASTE_END, PASTE_START } from "../../input/paste.ts";
import type { PluginInstances } from "../../plugins/host/instances.ts";
import { markChanged } from "../../session/changes.ts";
import { typeInto } from "../../session/focus/typing.ts";
import { isPlugin } from "../../session/lookup.ts";
import { DOCKED_SIDEBAR } from "../../session/sidebar.ts";
import type { Client, Pane, Session } from "../../session/state.ts";

const MAX_PLUGIN_PASTE_BYTES = 1024 * 1024;

export interface PasteServices {
  readonly session: Session;
  readonly plugins: Pick<PluginInstances, "send">;
  isInputFull(pane: Pane): boolean;
  tell(client: Client, error: unknown): void;
}

/** A paste under way. It stays with the panes that it started in. */
export class Paste {
  /** It is bracketed for each from start to end, or not at all. */
  private readonly terminals: { pane: Pane; bracketed: boolean }[];
  /** A plugin gets it whole, when it has ended. */
  private readonly plugin: Pane | undefined;
  private readonly parts: Uint8Array[] = [];
  private length = 0;

  constructor(
    private readonly runtime: PasteServices,
    private readonly client: Client,
    recipients: readonly Pane[],
  ) {
    this.terminals = recipients
      .filter((pane) => !isPlugin(pane))
      .map((pane) => ({
        pane,
        bracketed: runtime.session.paneRuntime.screenOf(pane)?.terminal.input.bracketedPaste === true,
      }));
    this.plugin = recipients.find(isPlugin);
  }

  get isBlocked(): boolean {
    return this.terminals.some(({ pane }) => this.runtime.isInputFull(pane));
  }

  start(): void {
    this.send(PASTE_START, true);
  }

  add(bytes: Uint8Array): void {
    this.length += bytes.length;
    if (this.plugin && this.length <= MAX_PLUGIN_PASTE_BYTES) this.parts.push(Buffer.from(bytes));
    this.send(bytes, false);
  }

  end(): void {
    const { runtime, client, plugin } = this;
    this.send(PASTE_END, true);
    if (!plugin || !(plugin.id in runtime.session.panes || plugin === DOCKED_SIDEBAR)) return;
    if (this.length > MAX_PLUGIN_PASTE_BYTES) runtime.tell(client, failed("A plugin takes a paste of at most 1 MiB."));
    else if (runtime.plugins.send(plugin, client, { type: "paste", data: Buffer.concat(this.parts).toString() }))
      markChanged(runtime.session);
  }

  private send(bytes: Uint8Array, isMarker: boolean): void {
    const { session } = this.runtime;
    for (const { pane, bracketed } of this.terminals) {
      if (pane.id in session.panes && !pane.held && (bracketed || !isMarker)) typeInto(session, pane, () => bytes);
    }
  }
}
