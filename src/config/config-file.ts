import { existsSync } from "node:fs";
import type { ConfigPlace } from "../protocol/messages.ts";
import { findConfig } from "./find.ts";
import { readKdlText } from "./kdl/file.ts";

/** A KDL file that is kept beside the config. */
export interface ConfigFile {
  path: string;
  text: string;
}

/** Reads the file of this name in the first config folder that has one. */
export function readConfigFile(place: ConfigPlace, name: string): ConfigFile | undefined {
  const paths = findConfig(place).folders.map((folder) => `${folder}/${name}`);
  const path = paths.find(existsSync);
  return path === undefined ? undefined : { path, text: readKdlText(path) };
}
