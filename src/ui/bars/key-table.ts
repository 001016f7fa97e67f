import { keysIn } from "../../config/keys/sequences.ts";
import type { KeyTable } from "../../session/focus/prefix.ts";
import { describeBinding } from "../kit/binding-label.ts";
import { itemsThatFit, type Line, lineWidth } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";
import { keyLabel } from "../kit/shortcuts.ts";
import { hintLabel, keyColor } from "./status-menu.ts";

const MAX_LABEL_LENGTH = 24;

function shortened(label: string): string {
  const characters = [...label];
  return characters.length > MAX_LABEL_LENGTH ? `${characters.slice(0, MAX_LABEL_LENGTH - 1).join("")}…` : label;
}

/** The status bar in a mode of the user's own, or part of the way through a sequence: the keys that can come next. */
export function drawKeyTable({ title, keys }: KeyTable, painter: Painter, columns: number): Line {
  const head = painter.ribbon(title, { selected: true });
  const items = [...keys].map(([name, actions]) => [
    painter.text(` ${keysIn(name).map(keyLabel).join(" ")} `, keyColor(painter)),
    ...hintLabel(painter, shortened(describeBinding(actions))),
  ]);
  return [...head, ...itemsThatFit(columns - lineWidth(head), items, painter.text(" ..."))];
}
