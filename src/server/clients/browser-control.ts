// Checks the control messages that the web server passes on from a browser.

import { invalid } from "../../base/errors.ts";
import {
  byTag,
  flag,
  ifPresent,
  integerIn,
  list,
  nullable,
  oneOf,
  readAs,
  record,
  text,
  type Variants,
} from "../../base/shape.ts";
import { MAX_PAYLOAD_LENGTH } from "../../protocol/nesting.ts";
import { MAX_WEB_CELLS, QUERY_UNITS, type SessionControl, type TextQuery } from "../../protocol/web.ts";

const id = integerIn(0, 2 ** 32 - 1);
const distance = integerIn(-MAX_WEB_CELLS, MAX_WEB_CELLS);
const cell = record<TextQuery["from"]>({ x: distance, y: distance });

const CONTROLS: Variants<SessionControl, "type"> = {
  SoftKeyboardVisibilityChanged: { visible: flag },
  NestedSessionFrameFromHost: { payload_bytes: list(integerIn(0, 255), MAX_PAYLOAD_LENGTH) },
  FocusPane: { pane_id: id, is_plugin: flag },
  NewPaneInTab: { tab_id: id },
  NewTab: {},
  ClosePane: { pane_id: id, is_plugin: flag },
  Detach: {},
  SetMobileRenderPreferences: { single_pane: flag, fit: flag },
  DescribeDevice: { is_phone: flag, wants_mobile: ifPresent(nullable(flag)) },
  Pan: { columns: distance, rows: distance },
  SwitchSession: { name: text },
  ReadText: { id, unit: oneOf(...QUERY_UNITS), from: cell, to: cell },
  CopySelection: {},
  GoToPane: { uid: text },
  SetDark: { dark: flag },
};
const control = byTag<SessionControl, "type">("type", CONTROLS);

/** Takes any JSON, and keeps only the known fields. Undefined if its type is unknown. Throws if a field is wrong. */
export function readControl(json: unknown): SessionControl | undefined {
  const { type } = Object(json);
  if (typeof type !== "string" || !Object.hasOwn(CONTROLS, type)) return undefined;
  return readAs(control, json, type, (reason) => invalid(`${reason}.`));
}
