import { ALT, CTRL } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import type { BarState } from "../kit/bar.ts";
import type { Click, Line } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";
import { button } from "./buttons.ts";

interface Cap {
  label: string;
  click: Click;
  /** The modifier that it holds down. */
  holds?: number;
}

function key(name: string, label: string = name): Cap {
  return { label, click: [{ name: "tap-key", args: { key: name } }] };
}

function modifier(label: string, holds: number): Cap {
  return { label, holds, click: [{ name: "toggle-sticky-modifier", args: { modifier: label.toLowerCase() } }] };
}

const KEYS = [
  key("Esc"),
  key("Tab"),
  modifier("Ctrl", CTRL),
  modifier("Alt", ALT),
  key("Left", "←"),
  key("Down", "↓"),
  key("Up", "↑"),
  key("Right", "→"),
];

/** The keys that a phone's keyboard lacks, or the answers while there is a question. They fill the row. */
export function drawKeyRow({ mobile }: BarState, painter: Painter, { columns }: Size): Line[] {
  const caps = mobile?.question?.answers.map((answer) => key(answer.key, `${answer.key} ${answer.label}`)) ?? KEYS;
  const widths = caps.map(({ label }) => label.length);
  const least = widths.reduce((sum, width) => sum + width);
  const gap = least + caps.length - 1 <= columns ? " " : "";
  // The narrowest grows first, so that an arrow is as easy to hit as a word.
  for (let spare = columns - least - gap.length * (caps.length - 1); spare > 0; spare--)
    widths[widths.lastIndexOf(Math.min(...widths))]!++;
  const line = caps.flatMap(({ label, click, holds = 0 }, place) => {
    const width = widths[place]!;
    const centred = label.padStart((width + label.length) >> 1).padEnd(width);
    return [painter.text(place > 0 ? gap : ""), button(painter, centred, click, ((mobile?.sticky ?? 0) & holds) !== 0)];
  });
  return [line];
}
