import type { AppFactory, Plugin, PluginFactory } from "../api.ts";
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
  mobile(host): Plugin {
    const { mobile }: typeof import("./mobile/index.ts") = require("./mobile/index.ts");
    return mobile(host);
  },
};

/** Each is loaded when it is first opened. */
export const BUILTIN_APPS: Record<string, () => Promise<{ start: AppFactory }>> = {
  about: () => import("./about/index.ts"),
  "command-palette": () => import("./command-palette/index.ts"),
  configuration: () => import("./configuration/index.ts"),
  "layout-manager": () => import("./layout-manager/index.ts"),
  link: () => import("./link/index.ts"),
  "plugin-manager": () => import("./plugin-manager/index.ts"),
  "session-manager": () => import("./session-manager/index.ts"),
  share: () => import("./share/index.ts"),
  strider: () => import("./strider/index.ts"),
};

/** It is in every default session, and has nothing to do until a client uses the pointer. So it starts only then. */
export const POINTER_APP = "zellij:link";
