import { statSync } from "node:fs";
import { osPath } from "../../../base/os-string.ts";
import type { FileRunner } from "../../../os/files/file-workers.ts";

const MAX_REMEMBERED_PATHS = 256;
const FRESH_MS = 1000;

type Kind = "file" | "folder" | undefined;

interface Known {
  kind: Kind;
  staleAt: number;
  asking: Promise<void> | undefined;
}

/** Runs in a file worker. */
export function kindOfPath(path: string): Kind {
  try {
    const stats = statSync(osPath(path));
    return stats.isFile() ? "file" : stats.isDirectory() ? "folder" : undefined;
  } catch {
    return undefined;
  }
}

/** A cache of what is at the paths that the pointer has been on. One that does not answer counts as absent. */
export class PathKinds {
  private readonly known = new Map<string, Known>();

  constructor(
    private readonly files: FileRunner,
    private readonly changed: () => void,
  ) {}

  /** Answers at once, and calls `changed` if the answer turns out to be outdated. */
  lastKnown(path: string, folder: string): Kind {
    void this.refresh(path, folder);
    return this.known.get(path)?.kind;
  }

  /** Undefined if what is known is fresh. The paths of one `folder` take turns, so a hung one takes one worker. */
  refresh(path: string, folder: string): Promise<void> | undefined {
    const known = this.known.getOrInsert(path, { kind: undefined, staleAt: 0, asking: undefined });
    if (this.known.size > MAX_REMEMBERED_PATHS) this.known.delete(this.known.keys().next().value!);
    if (performance.now() < known.staleAt) return undefined;
    known.asking ??= this.files
      .run(folder, kindOfPath, path)
      .catch(() => undefined)
      .then((kind) => {
        const isNews = kind !== known.kind;
        Object.assign(known, { kind, staleAt: performance.now() + FRESH_MS, asking: undefined });
        if (isNews) this.changed();
      });
    return known.asking;
  }
}
