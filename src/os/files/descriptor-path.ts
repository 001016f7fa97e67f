import { dirname, resolve } from "node:path";
import { fs } from "./fs.ts";

const DESCRIPTOR_FOLDER = /^\/dev\/fd$|^\/proc\/\d+(\/task\/\d+)?\/(fd|map_files)$/;
/** As in Linux, which then refuses the path. */
const MAX_LINKS = 40;

/** Whether a path leads to some process's descriptor, as /dev/stdout does. */
export function namesDescriptor(path: string): boolean {
  try {
    for (let links = 0, next = path; links < MAX_LINKS; links++) {
      const folder = fs().realpathSync(dirname(next));
      if (DESCRIPTOR_FOLDER.test(folder)) return true;
      next = resolve(folder, fs().readlinkSync(next));
    }
  } catch {
    // It is no link, or it is not there.
  }
  return false;
}
