import type { AppFactory, Plugin, PluginFactory } from "../plugins/api/api.ts";
import { compactBar } from "./bars/compact-bar.ts";
import { guestQuestion } from "./bars/guest-question.ts";
import { keyHints } from "./bars/key-hints.ts";
import { multipleSelect } from "./bars/multiple-select.ts";
import { statusBar } from "./bars/status-bar.ts";
import { tabBar } from "./bars/tab-bar.ts";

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
  about: () => import("./managers/about/index.ts"),
  "command-palette": () => import("./managers/command-palette/index.ts"),
  configuration: () => import("./managers/configuration/index.ts"),
  "layout-manager": () => import("./managers/layout-manager/index.ts"),
  link: () => import("./managers/link/index.ts"),
  "plugin-manager": () => import("./managers/plugin-manager/index.ts"),
  "session-manager": () => import("./managers/session-manager/index.ts"),
  share: () => import("./managers/share/index.ts"),
  strider: () => import("./managers/strider/index.ts"),
};

/** It is in every default session, and has nothing to do until a client uses the pointer. So it starts only then. */
export const POINTER_APP = "zellij:link";
