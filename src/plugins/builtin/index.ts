import type { PluginFactory } from "../api.ts";
import { statusBar } from "./status-bar.ts";
import { tabBar } from "./tab-bar.ts";

export const BUILTIN_PLUGINS: Record<string, PluginFactory> = {
  "tab-bar": tabBar,
  "status-bar": statusBar,
};
