import type { PluginFactory } from "../api.ts";
import { compactBar } from "./compact-bar.ts";
import { guestQuestion } from "./guest-question.ts";
import { keyHints } from "./key-hints.ts";
import { multipleSelect } from "./multiple-select.ts";
import { statusBar } from "./status-bar.ts";
import { tabBar } from "./tab-bar.ts";

export const BUILTIN_PLUGINS: Record<string, PluginFactory> = {
  "tab-bar": tabBar,
  "status-bar": statusBar,
  "compact-bar": compactBar,
  "key-hints": keyHints,
  "guest-question": guestQuestion,
  "multiple-select": multipleSelect,
};
