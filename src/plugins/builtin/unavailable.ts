import { keyName } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import { ansiColor } from "../../vt/color.ts";
import type { Plugin, PluginEvent, PluginHost } from "../api.ts";
import { ellipsize, type Line } from "./kit/line.ts";
import { CANCEL_KEYS, plainText, renderPage } from "./kit/page.ts";
import { wrap } from "./kit/wrap.ts";

/** A borderless pane of no more rows than this was meant for a bar. */
export const TALLEST_BAR = 2;
const RED = 1;

/** Stands in for a plugin that could not be loaded or has failed, and says why. */
export function unavailable(host: PluginHost, reason: string, borderless: boolean): Plugin {
  // Its size is known only once it is drawn. Until then it counts as a bar, so that the first keys reach a shell.
  let isBar = borderless;
  host.setSelectable(!isBar);
  host.subscribe("key");

  return {
    update(event: PluginEvent): boolean {
      const name = event.type === "key" ? keyName(event.data) : "";
      if (CANCEL_KEYS.includes(name)) host.run({ name: "close-pane", args: { paneId: host.paneId } });
      else if (name === "Enter") host.run({ name: "reload-plugin", args: { paneId: host.paneId } });
      return false;
    },
    render(size: Size): string {
      isBar &&= size.rows <= TALLEST_BAR;
      host.setSelectable(!isBar);
      const { columns, rows } = size;
      const why = wrap(reason, columns, rows).map(
        (text): Line => [ellipsize(plainText(text, ansiColor(RED)), columns)],
      );
      const help = isBar
        ? []
        : wrap(`${CANCEL_KEYS.join(" or ")} closes this pane. Enter loads the plugin again.`, columns, rows);
      return renderPage([...why, [], ...help.map((text) => [plainText(text)])], size);
    },
  };
}
