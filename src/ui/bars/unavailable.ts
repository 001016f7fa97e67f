import { keyName } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../plugins/api/api.ts";
import { ansiColor } from "../../vt/color.ts";
import { ellipsize, type Line } from "../kit/line.ts";
import { CANCEL_KEYS, plainText, renderPage } from "../kit/page.ts";
import { wrap } from "../kit/wrap.ts";

const RED = 1;

/** Stands in for a plugin that could not be loaded or has failed, and says why. */
export function unavailable(host: PluginHost, reason: string, looksLikeBar: (size?: Size) => boolean): Plugin {
  host.command("SetSelectable", !looksLikeBar());
  host.subscribe("Key");

  return {
    update(event: PluginEvent): boolean {
      const name = event.type === "Key" ? keyName(event.data) : "";
      if (CANCEL_KEYS.includes(name))
        host.command("RunActions", [{ name: "close-pane", args: { paneId: host.paneId } }]);
      else if (name === "Enter") host.command("RunActions", [{ name: "reload-plugin", args: { paneId: host.paneId } }]);
      return false;
    },
    render(size: Size): string {
      const isBar = looksLikeBar(size);
      host.command("SetSelectable", !isBar);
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
