import type { Builtins } from "../plugins/host/builtins.ts";
import { compactBar } from "./bars/compact-bar.ts";
import { guestQuestion } from "./bars/guest-question.ts";
import { keyHints } from "./bars/key-hints.ts";
import { multipleSelect } from "./bars/multiple-select.ts";
import { statusBar } from "./bars/status-bar.ts";
import { tabBar } from "./bars/tab-bar.ts";
import { unavailable } from "./bars/unavailable.ts";
import { mobile } from "./mobile/index.ts";
import { renderPrompt } from "./permission-prompt.ts";

export const BUILTINS: Builtins = {
  bars: {
    "tab-bar": tabBar,
    "status-bar": statusBar,
    "compact-bar": compactBar,
    "key-hints": keyHints,
    "guest-question": guestQuestion,
    "multiple-select": multipleSelect,
    mobile,
    finder: (host) =>
      new (require("./managers/finder/index.ts") as typeof import("./managers/finder/index.ts")).Finder(host),
    // As an app, it would be shown to watchers and handed on to the next client.
    buffers: (host) =>
      (require("./managers/buffers/index.ts") as typeof import("./managers/buffers/index.ts")).start(host),
    sidebar: (host) => new (require("./sidebar/index.ts") as typeof import("./sidebar/index.ts")).Sidebar(host),
  },
  apps: {
    about: () => import("./managers/about/index.ts"),
    "command-palette": () => import("./managers/command-palette/index.ts"),
    configuration: () => import("./managers/configuration/index.ts"),
    "key-list": () => import("./managers/key-list/index.ts"),
    "layout-manager": () => import("./managers/layout-manager/index.ts"),
    link: () => import("./managers/link/index.ts"),
    "plugin-manager": () => import("./managers/plugin-manager/index.ts"),
    "session-manager": () => import("./managers/session-manager/index.ts"),
    share: () => import("./managers/share/index.ts"),
    strider: () => import("./managers/strider/index.ts"),
  },
  pointerApp: "zellij:link",
  unavailable,
  renderPrompt,
};
