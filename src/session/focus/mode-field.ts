// The modes in which keys edit a text: a name or a search. The text is its owner's, and only the caret is the client's.

import type { Mode } from "../../config/keys/modes.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { activeTab } from "../lookup.ts";
import type { Client, Session } from "../state.ts";
import { focusedPane } from "./focus.ts";
import { focusedScreen } from "./mode-effects.ts";
import type { LineEditor } from "./text-field.ts";

export interface ModeField {
  label: string;
  /** The action that types into it. */
  action: string;
  text(session: Session, client: Client): string | undefined;
  /** What it held before, which Up brings back to be edited. */
  previous?(session: Session, client: Client): string | undefined;
}

export const MODE_FIELDS: Partial<Record<Mode, ModeField>> = {
  entersearch: {
    label: "Search:",
    action: "search-input",
    text: (session, client) => focusedScreen(session, client)?.search?.text,
  },
  renamepane: {
    label: "Pane name:",
    action: "pane-name-input",
    text: (session, client) => focusedPane(session, client)?.attributes.name,
    previous: (session, client) => focusedPane(session, client)?.previousName,
  },
  renametab: {
    label: "Tab name:",
    action: "tab-name-input",
    text: (session, client) => activeTab(session, client).name,
    previous: (session, client) => activeTab(session, client).previousName,
  },
};

/** Puts a client's field into an editor. If something else has changed the text, the caret goes to its end. */
export function loadField(session: Session, client: Client, editor: LineEditor): void {
  editor.text = MODE_FIELDS[client.mode]?.text(session, client) ?? "";
  if (client.field?.text === editor.text) editor.moveTo(client.field.caret);
}

/** Notes the caret, and returns the action that makes the field's text the editor's, if they differ. */
export function storeField(session: Session, client: Client, { text, caret }: LineEditor): ActionCall[] {
  const field = MODE_FIELDS[client.mode];
  client.field = { text, caret };
  if (!field || text === (field.text(session, client) ?? "")) return [];
  return [{ name: field.action, args: { bytes: [0, ...Buffer.from(text)] } }];
}
