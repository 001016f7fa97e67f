import { bindingFor, type Key, keyName } from "../../input/key.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { markChanged } from "../../session/changes.ts";
import { loadField, MODE_FIELDS, storeField } from "../../session/focus/mode-field.ts";
import { isEditingKey, LineEditor, MAX_FIELD_BYTES } from "../../session/focus/text-field.ts";
import type { Client, Session } from "../../session/state.ts";

export interface FieldServices {
  readonly session: Session;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Edits the name or the search that one client is typing. */
export class FieldInput {
  private readonly editor = new LineEditor();
  /** A paste comes in pieces, which may part a character. */
  private readonly decoder = new TextDecoder();

  constructor(
    private readonly runtime: FieldServices,
    private readonly client: Client,
  ) {}

  /** A field takes the unbound keys, and the editing keys unless its own mode has given them another meaning. */
  takes(key: Key): boolean {
    const { mode, config } = this.client;
    if (!(mode in MODE_FIELDS)) return false;
    const bound = bindingFor(config.keys[mode], key);
    if (!bound) return true;
    return isEditingKey(keyName(key)) && Bun.deepEquals(bound, bindingFor(config.keys.normal, key));
  }

  press(key: Key): void {
    const { runtime, client } = this;
    const previous = keyName(key) === "Up" && MODE_FIELDS[client.mode]?.previous?.(runtime.session, client);
    this.edit((editor) => (previous && editor.text === "" ? editor.insert(previous) : editor.press(key)));
  }

  paste(bytes: Uint8Array): void {
    if (!(this.client.mode in MODE_FIELDS)) return;
    this.edit((editor) => editor.insert(this.decoder.decode(bytes.subarray(0, MAX_FIELD_BYTES), { stream: true })));
  }

  private edit(change: (editor: LineEditor) => unknown): void {
    const { runtime, client, editor } = this;
    loadField(runtime.session, client, editor);
    change(editor);
    const calls = storeField(runtime.session, client, editor);
    markChanged(runtime.session);
    if (calls.length > 0) runtime.run(client, calls);
  }
}
