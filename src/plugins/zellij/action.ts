import { kebabCase } from "../../actions/bindings/names.ts";
import { zellijActions } from "../../actions/bindings/zellij.ts";
import { invalid } from "../../base/errors.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { decode, encode } from "../../protocol/protobuf.ts";
import {
  bool,
  bytes,
  choice,
  converted,
  message,
  only,
  optional,
  type Shape,
  text,
  uint,
} from "../../protocol/shape.ts";
import { inputMode } from "../api/key.ts";
import { direction, pluginId, terminalId } from "../api/shapes.ts";
import { type ActionForm, form, type Given } from "./action-form.ts";
import { MOUSE_FORMS } from "./action-mouse.ts";
import { actionPaneId, OPENING_FORMS } from "./action-opening.ts";

/** Zellij's actions that have no payload, under the number of the first of each run. */
const PLAIN: Readonly<Record<number, string>> = {
  0: "Quit",
  6: "FocusNextPane FocusPreviousPane SwitchFocus",
  12: "MovePaneBackwards Clear",
  15: "EditScrollback ScrollUp",
  18: "ScrollDown",
  20: "ScrollToBottom ScrollToTop PageScrollUp PageScrollDown HalfPageScrollUp HalfPageScrollDown",
  26: "ToggleFocusFullscreen TogglePaneFrames ToggleActiveSyncTab",
  33: "TogglePaneEmbedOrFloating ToggleFloatingPanes CloseFocus",
  37: "UndoRenamePane",
  39: "NoOp GoToNextTab GoToPreviousTab CloseTab",
  45: "ToggleTab",
  47: "UndoRenameTab",
  49: "Detach",
  63: "ToggleMouseMode PreviousSwapLayout NextSwapLayout QueryTabNames",
  77: "BreakPane BreakPaneRight BreakPaneLeft",
  84: "MessagePlugin TogglePanePinned",
  87: "TogglePaneInGroup ToggleGroupMarking",
  98: "ShowFloatingPanes HideFloatingPanes AreFloatingPanesVisible",
  101: "SetDarkTheme SetLightTheme ToggleTheme FocusLastPane",
  106: "ToggleFocusNoUiFullscreen FocusHostSession ToggleHostFullscreen FocusGuestSession",
  110: "ScrollToPreviousPrompt ScrollToNextPrompt SelectCommandAtScrollPosition CopyLastCommandOutput",
};
const NO_OP = 39;

function plainForms(): ActionForm[] {
  const isUntargeted = (args: Given): true | undefined => (args.paneId ?? args.tabId) === undefined || undefined;
  return Object.entries(PLAIN).flatMap(([first, names]) =>
    names.split(" ").map((name, index) => ({
      number: Number(first) + index,
      action: zellijActions().get(name)?.action ?? kebabCase(name),
      read: () => ({}),
      write: isUntargeted,
    })),
  );
}

type Numbers = readonly [action: number, payload: number];

/** The payload is one argument. It is written if `suits` lets it be. */
function one<Value>(
  numbers: Numbers,
  action: string,
  name: string,
  shape: Shape<Value>,
  suits: (value: Value) => boolean = () => true,
): ActionForm {
  const write = (args: Given): Value | undefined => {
    const value: Value | undefined = args[name];
    return value !== undefined && suits(value) ? value : undefined;
  };
  return form(numbers, action, shape, (value) => ({ [name]: value }), write);
}

/** The payload's fields are the arguments. */
function several<Value extends Record<string, unknown>>(
  numbers: Numbers,
  action: string,
  shape: Shape<Value>,
): ActionForm {
  return form(
    numbers,
    action,
    shape,
    (given) => given,
    (args) => args as Value,
  );
}

function readOnly(each: ActionForm): ActionForm {
  return { ...each, write: undefined };
}

const byteList = converted(
  bytes,
  (given) => [...given],
  (given) => Uint8Array.from(given),
);
const textAsBytes = converted(
  bytes,
  (given) => new TextDecoder().decode(given),
  (given) => new TextEncoder().encode(given),
);

function paneForms(kind: string, id: Shape<string>, offset: number): ActionForm[] {
  const isOfKind = (paneId: string | undefined): boolean => paneId?.startsWith(kind) === true;
  return [
    one([70 + offset, 38 + offset], "close-pane", "paneId", id, isOfKind),
    form(
      [72 + offset, 40 + offset],
      "show-pane",
      message({ pane: [1, id], floating: [2, bool], inPlace: [3, bool] }),
      (given) => ({ ...given, floating: given.floating && !given.inPlace }),
    ),
    one([72 + offset, 40 + offset], "focus-pane-id", "paneId", only(1, id), isOfKind),
    form(
      [74 + offset, 42 + offset],
      "rename-pane",
      message({ name: [1, textAsBytes], paneId: [2, id] }),
      (given) => given,
      (args) => (isOfKind(args.paneId) ? (args as never) : undefined),
    ),
  ];
}

const tabId = message({ tabId: [1, optional(uint)] });

/** Zellij's SDK has numbers for these, but traps if it is sent one. */
const UNREADABLE: readonly ActionForm[] = [
  form(
    [94, 54],
    "set-pane-borderless",
    message({ paneId: [1, actionPaneId], borderless: [2, bool] }),
    (given) => given,
  ),
  one([95, 55], "go-to-tab-by-id", "tabId", uint),
  one([96, 56], "close-tab-by-id", "tabId", uint),
  several([97, 57], "rename-tab-by-id", message({ tabId: [1, uint], name: [2, text] })),
].map(readOnly);

/** `CliPipe` and `SwitchSession` are not among them: they have numbers, but Zellij neither writes nor reads them. */
const FORMS: readonly ActionForm[] = [
  ...plainForms(),
  one([1, 3], "write", "bytes", only(1, byteList)),
  one([2, 4], "write-chars", "text", only(1, text)),
  one([3, 2], "switch-mode", "mode", only(1, inputMode), (mode) => mode !== "copy"),
  // `RunAction` runs it once for each client.
  form([4, 5], "switch-mode", only(1, inputMode), (mode) => ({ mode, allClients: true })),
  several(
    [5, 6],
    "resize",
    message({ change: [1, choice(["increase", "decrease"])], direction: [2, optional(direction)] }),
  ),
  one([9, 7], "move-focus", "direction", direction),
  one([10, 8], "move-focus-or-tab", "direction", direction),
  several([11, 9], "move-pane", message({ direction: [1, optional(direction)] })),
  form(
    [14, 10],
    "dump-screen",
    message({ path: [1, text], full: [2, bool], paneId: [3, optional(actionPaneId)], ansi: [5, bool] }),
    (given) => ({ ...given, path: given.path || undefined }),
    (args) => args as never,
  ),
  one([36, 17], "pane-name-input", "bytes", byteList),
  one([43, 18], "go-to-tab", "index", uint),
  several([44, 19], "go-to-tab-name", message({ name: [1, text], create: [2, bool] })),
  one([46, 20], "tab-name-input", "bytes", byteList),
  one([60, 32], "search-input", "bytes", byteList),
  one([61, 33], "search", "direction", choice(["up", "down"])),
  one<string>(
    [62, 34],
    "search-toggle-option",
    "option",
    choice(["case-sensitivity", "whole-word", "wrap"]),
    (option) => option !== "regex",
  ),
  ...paneForms("terminal", terminalId, 0),
  ...paneForms("plugin", pluginId, 1),
  // Only the session knows which tab has a place, so `RunAction` turns `index` into an id.
  readOnly(several([76, 44], "rename-tab", message({ name: [1, textAsBytes], index: [2, uint] }))),
  one([80, 45], "rename-session", "name", text),
  one([83, 48], "move-tab", "direction", choice(["left", "right"])),
  several([98, 58], "show-floating-panes", tabId),
  several([99, 59], "hide-floating-panes", tabId),
  several([100, 60], "are-floating-panes-visible", tabId),
  one([105, 61], "set-pane-frame-style", "style", only(1, choice(["full", "titles", "none"]))),
  ...OPENING_FORMS,
  ...MOUSE_FORMS,
  ...UNREADABLE,
];
const FORMS_OF_ACTION = Map.groupBy(FORMS, (each) => each.action);

/** Zellij's number for the action, and at most one payload under the number of its field. */
type WireAction = { number: number } & Record<number, unknown>;

const wireAction = message({
  number: [1, uint],
  ...Object.fromEntries(
    FORMS.flatMap(({ payload }) => (payload ? [[payload[0], [payload[0], optional(payload[1])]]] : [])),
  ),
}) as Shape<WireAction>;

/** The bytes that each call was read from. A plugin gets those back, since our call may not hold all of its action. */
const asReceived = new WeakMap<ActionCall, Uint8Array>();

export function readAction(encoded: Uint8Array): ActionCall {
  const wire = decode(wireAction, encoded);
  const forms = FORMS.filter(({ number }) => number === wire.number);
  const fits = ({ payload, suits }: ActionForm): boolean =>
    payload !== undefined && payload[0] in wire && (suits?.(wire[payload[0]] as never) ?? true);
  const found = forms.find(fits) ?? forms.find(({ payload }) => !payload);
  if (!found) throw invalid(`Zellij's action ${wire.number} lacks its payload, or has no counterpart in girih.`);
  const args = found.read((found.payload && wire[found.payload[0]]) as never) ?? {};
  const call = Object.keys(args).length > 0 ? { name: found.action, args } : { name: found.action };
  if (!UNREADABLE.includes(found)) asReceived.set(call, encoded);
  return call;
}

/** The nearest of Zellij's actions to a call, if any is near and has a number no higher than `lastKnown`. */
export function encodedAction(call: ActionCall, lastKnown = Number.POSITIVE_INFINITY): Uint8Array | undefined {
  for (const { number, payload, write } of FORMS_OF_ACTION.get(call.name) ?? []) {
    const value = write?.((call.args ?? {}) as Given);
    if (value === undefined) continue;
    return number > lastKnown ? undefined : encode(wireAction, payload ? { number, [payload[0]]: value } : { number });
  }
  return undefined;
}

function actionShape(otherwise: (call: ActionCall) => Uint8Array): Shape<ActionCall> {
  const write = (call: ActionCall): Uint8Array => asReceived.get(call) ?? encodedAction(call) ?? otherwise(call);
  return converted(bytes, readAction, write);
}

export const wireCall: Shape<ActionCall> = actionShape(({ name }) => {
  throw invalid(`Zellij has no action like ${name}.`);
});

/** An action that Zellij lacks is written as its `NoOp`. */
export const wireCallOrNoOp: Shape<ActionCall> = actionShape(() => encode(wireAction, { number: NO_OP }));
