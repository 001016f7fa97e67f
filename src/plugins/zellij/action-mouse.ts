import type { ActionCall } from "../../protocol/action-call.ts";
import { bool, int, message, only, uint, type ValueOf } from "../../protocol/shape.ts";
import { position } from "../api/info.ts";
import { type ActionForm, form } from "./action-form.ts";

// The actions that stand for the mouse. They are only read, since no key can be bound to one.

/** In the order of their numbers. */
const CLICKED = ["left", "right", "middle"] as const;

const mouseEvent = message({
  type: [1, uint],
  left: [2, bool],
  right: [3, bool],
  middle: [4, bool],
  wheelUp: [5, bool],
  wheelDown: [6, bool],
  shift: [7, bool],
  alt: [8, bool],
  ctrl: [9, bool],
  row: [10, int],
  column: [11, int],
  wheelLeft: [12, bool],
  wheelRight: [13, bool],
});

function cell({ row, column }: ValueOf<typeof position>): { x: number; y: number } {
  return { x: Math.max(0, column), y: Math.max(0, row) };
}

function buttonForms([number, field]: readonly [number, number], action: string): ActionForm[] {
  return CLICKED.map((button, index) =>
    form([number + index, field + index], "use-mouse", position, (at) => ({ action, button, ...cell(at) })),
  );
}

function scrollForm(numbers: readonly [number, number], direction: string): ActionForm {
  return form(numbers, "turn-wheel", only(1, position), (at) => ({ direction, ...cell(at) }));
}

function wheelOf({ wheelUp, wheelDown, wheelLeft, wheelRight }: ValueOf<typeof mouseEvent>): string | undefined {
  return ["up", "down", "left", "right"][[wheelUp, wheelDown, wheelLeft, wheelRight].indexOf(true)];
}

function eventArgs(event: ValueOf<typeof mouseEvent>): NonNullable<ActionCall["args"]> {
  const { type, shift, alt, ctrl } = event;
  const place = { ...cell(event), shift, alt, ctrl };
  const direction = wheelOf(event);
  if (direction) return { direction, ...place };
  const button = CLICKED.find((each) => event[each]) ?? "none";
  return { action: ["press", "release"][type] ?? "move", button, ...place };
}

export const MOUSE_FORMS: readonly ActionForm[] = [
  scrollForm([17, 11], "up"),
  scrollForm([19, 12], "down"),
  ...buttonForms([50, 22], "press"),
  ...buttonForms([54, 26], "release"),
  { ...form([86, 49], "turn-wheel", mouseEvent, eventArgs), suits: (event) => wheelOf(event) !== undefined },
  form([86, 49], "use-mouse", mouseEvent, eventArgs),
];
