import type { NestingInfo } from "../../plugins/api/api.ts";
import type { BarState } from "../kit/bar.ts";
import { firstThatFits, type Line } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";

const UNZOOM = [{ name: "toggle-host-fullscreen" }];
const CRUMB = " ▸ ";

/** Where the keys are going and how to change that, while they are not going to this session. */
export function drawNestingHint({ nesting, mode }: BarState, painter: Painter, columns: number): Line | undefined {
  const draw = (where: string, label: string, keys: readonly string[]): Line | undefined => {
    const how = keys.length > 0 ? keys.map((key) => `<${key}>`).join(" ") : "click outside it";
    const hint = [painter.text(` ${label}: `), painter.text(`${how} `, painter.theme.text_unselected.emphasis[2])];
    return firstThatFits(columns, [[painter.text(` Keys go to ${where}.`), ...hint], hint], (line) => line);
  };
  const { guest, host } = nesting ?? {};
  if (guest?.descended) return draw(guest.name, "Ascend", guest.ascendKeys);
  const isWaiting = host && !host.descended && host.descendKeys.length > 0 && mode.mode === mode.baseMode;
  return isWaiting ? draw(host.ancestry.at(-1) ?? "the host", "Descend", host.descendKeys) : undefined;
}

/** `(host ▸ guest)` for a zoomed session, in ever shorter forms. A click on the hosts brings them back into sight. */
export function breadcrumbs(nesting: NestingInfo | undefined, name: string, painter: Painter): Line[] {
  if (!nesting?.host?.zoomed) return [];
  const { ancestry } = nesting.host;
  const color = painter.theme.text_unselected.emphasis[2];
  return [ancestry, ["…", ...ancestry.slice(-1)], ["…"]].map((hosts) => [
    painter.text("("),
    painter.text(hosts.join(CRUMB), color, UNZOOM),
    painter.text(`${CRUMB}${name})`, undefined, UNZOOM),
  ]);
}
