import { invalid } from "../../base/errors.ts";
import { MAX_PAYLOAD_LENGTH } from "../../protocol/nesting.ts";
import { MAX_WEB_CELLS, type SessionControl } from "../../protocol/web.ts";

interface Check {
  wanted: string;
  passes(value: unknown): boolean;
}

function integer(least: number, most: number): Check {
  return {
    wanted: `an integer from ${least} to ${most}`,
    passes: (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
  };
}

const FLAG: Check = { wanted: "true or false", passes: (value) => typeof value === "boolean" };
const CHOICE: Check = { wanted: "true, false or null", passes: (value) => FLAG.passes(value ?? false) };
const ID = integer(0, 2 ** 32 - 1);
const DISTANCE = integer(-MAX_WEB_CELLS, MAX_WEB_CELLS);
const BYTES: Check = {
  wanted: `a list of at most ${MAX_PAYLOAD_LENGTH} bytes`,
  passes: (value) => Array.isArray(value) && value.length <= MAX_PAYLOAD_LENGTH && value.every(integer(0, 255).passes),
};

const FIELDS: { [Control in SessionControl as Control["type"]]: Record<Exclude<keyof Control, "type">, Check> } = {
  SoftKeyboardVisibilityChanged: { visible: FLAG },
  NestedSessionFrameFromHost: { payload_bytes: BYTES },
  FocusPane: { pane_id: ID, is_plugin: FLAG },
  NewPaneInTab: { tab_id: ID },
  NewTab: {},
  SetMobileRenderPreferences: { single_pane: FLAG, fit: FLAG },
  DescribeDevice: { is_phone: FLAG, wants_mobile: CHOICE },
  Pan: { columns: DISTANCE, rows: DISTANCE },
  SetDark: { dark: FLAG },
};

/** Takes any JSON, and keeps only the known fields. Undefined if its type is unknown. Throws if a field is wrong. */
export function readControl(json: unknown): SessionControl | undefined {
  const given: Record<string, unknown> = Object(json);
  const { type } = given;
  if (typeof type !== "string" || !Object.hasOwn(FIELDS, type)) return undefined;
  const control: Record<string, unknown> = { type };
  for (const [name, check] of Object.entries<Check>(FIELDS[type as keyof typeof FIELDS])) {
    if (!check.passes(given[name])) throw invalid(`The ${name} of ${type} must be ${check.wanted}.`);
    control[name] = given[name];
  }
  return control as SessionControl;
}
