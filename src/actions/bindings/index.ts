import type { ConfigContext } from "../../config/context.ts";
import { isRemoteLayout, loadLayout } from "../../config/layouts/load.ts";
import { currentFolder } from "../../storage/paths.ts";

/** Loads every action's declaration, which a config with no bindings does not need. */
const readAction: ConfigContext["readAction"] = (...args) =>
  (require("./read.ts") as typeof import("./read.ts")).readAction(...args);

export function configContext(cwd: string = currentFolder()): ConfigContext {
  return {
    cwd,
    readAction,
    // Nothing is fetched while a config is read.
    checkLayout: (name, folder) => (isRemoteLayout(name) ? 1 : loadLayout({ name, folder, cwd }).tabs.length),
  };
}
