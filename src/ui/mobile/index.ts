import { failed } from "../../base/errors.ts";
import type { Plugin, PluginHost } from "../../plugins/api/api.ts";
import { Bar } from "../kit/bar.ts";
import { drawKeyRow } from "./key-row.ts";
import { Menu } from "./menu.ts";
import { drawTopBar } from "./top-bar.ts";

/** All that surrounds the one pane of a mobile terminal. Notices and questions are too long for it to show. */
export function mobile(host: PluginHost): Plugin {
  const { part } = host.configuration;
  if (part === "menu") return new Menu(host);
  if (part === "keys") return new Bar(host, { follows: ["mobile"], noticeRank: 0, draw: drawKeyRow });
  if (part === "bar") return new Bar(host, { follows: ["mobile", "focus", "tabs"], noticeRank: 0, draw: drawTopBar });
  throw failed("The mobile plugin starts by itself in mobile mode: run `girih action toggle-mobile-mode`.");
}
