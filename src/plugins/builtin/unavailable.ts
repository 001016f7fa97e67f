import { keyName } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import { ansiColor } from "../../vt/color.ts";
import { truncateToWidth } from "../../vt/width.ts";
import type { Plugin, PluginEvent, PluginHost } from "../api.ts";
import { ellipsize, type Line } from "./kit/line.ts";
import { plainText, renderPage } from "./kit/page.ts";

/** A borderless pane of no more rows than this was meant for a bar. */
const TALLEST_BAR = 2;
const RED = 1;
const CLOSING_KEYS = ["Esc", "Ctrl c"];

/** Stands in for a plugin that could not be loaded or has failed, and says why. */
export function unavailable(host: PluginHost, reason: string, borderless: boolean): Plugin {
  // Its size is known only once it is drawn. Until then it counts as a bar, so that the first keys reach a shell.
  let isBar = borderless;
  host.setSelectable(!isBar);
  host.subscribe("key");

  return {
    update(event: PluginEvent): boolean {
      if (event.type === "key" && CLOSING_KEYS.includes(keyName(event.data))) {
        host.run({ name: "close-pane", args: { paneId: host.paneId } });
      }
      return false;
    },
    render(size: Size): string {
      isBar &&= size.rows <= TALLEST_BAR;
      host.setSelectable(!isBar);
      const { columns, rows } = size;
      const why = wrap(reason, columns, rows).map(
        (text): Line => [ellipsize(plainText(text, ansiColor(RED)), columns)],
      );
      const help = isBar ? [] : wrap(`${CLOSING_KEYS.join(" or ")} closes this pane.`, columns, rows);
      return renderPage([...why, [], ...help.map((text) => [plainText(text)])], size);
    },
  };
}

/** Breaks at spaces where it can. The last row holds all that is left. */
function wrap(text: string, columns: number, rows: number): string[] {
  const lines: string[] = [];
  let rest = plainText(text.replace(/\s+/g, " ")).text;
  while (lines.length < rows - 1) {
    const head = truncateToWidth(rest, columns);
    if (head === rest || head === "") break;
    const space = rest.lastIndexOf(" ", head.length);
    const end = space > 0 ? space : head.length;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return [...lines, rest];
}
