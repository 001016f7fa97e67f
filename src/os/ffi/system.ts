import type { Platform } from "./platform.ts";

/** The platform that girih runs on. Only that one's module is loaded, since each binds its own C functions. */
export const system: Platform =
  process.platform === "darwin" ? require("./darwin.ts").darwin : require("./linux.ts").linux;
