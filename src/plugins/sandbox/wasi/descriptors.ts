import { closeSync } from "node:fs";
import { OPEN_FILES } from "../shared-words.ts";
import { type FolderEntry, MAX_LISTED_ENTRIES } from "./confined.ts";
import { FileError } from "./file-error.ts";
import { MOUNT_NAMES } from "./reach.ts";

export const MAX_DESCRIPTORS = 128;
/** The limit for all of a session's instances and workers, which leaves descriptors for panes. */
export const MAX_FILES_IN_SESSION = 512;
/** In all the folders that one instance is part of the way through. */
const MAX_HELD_ENTRIES = 2 * MAX_LISTED_ENTRIES;

export interface OpenFile {
  kind: "file";
  fd: number;
  /** The runtime has no `lseek`. */
  position: number;
  reads: boolean;
  writes: boolean;
  appends: boolean;
}

export interface OpenFolder {
  kind: "folder";
  path: string;
  isMount?: boolean;
  /** What it held when the plugin began to read it. */
  entries?: readonly FolderEntry[];
}

export type Descriptor = OpenFile | OpenFolder | { kind: "input" } | { kind: "output"; stream: 1 | 2 };

/** One instance's descriptors: the three streams, the four mounts, and what it has opened. */
export class Descriptors {
  private readonly open = new Map<number, Descriptor>();

  /** `shared` is the memory that a session's threads share. */
  constructor(private readonly shared: Int32Array) {
    this.open.set(0, { kind: "input" });
    for (const stream of [1, 2] as const) this.open.set(stream, { kind: "output", stream });
    for (const name of MOUNT_NAMES) this.open.set(this.open.size, { kind: "folder", path: `/${name}`, isMount: true });
  }

  /** Calls `make` only if there is room. */
  add(make: () => Descriptor): number {
    if (this.open.size >= MAX_DESCRIPTORS) throw new FileError("EMFILE");
    if (Atomics.load(this.shared, OPEN_FILES) >= MAX_FILES_IN_SESSION) throw new FileError("ENFILE");
    let number = 0;
    while (this.open.has(number)) number++;
    const descriptor = make();
    this.open.set(number, descriptor);
    if (descriptor.kind === "file") Atomics.add(this.shared, OPEN_FILES, 1);
    return number;
  }

  get(number: number): Descriptor {
    const descriptor = this.open.get(number);
    if (!descriptor) throw new FileError("EBADF");
    return descriptor;
  }

  file(number: number): OpenFile {
    const descriptor = this.get(number);
    if (descriptor.kind !== "file") throw new FileError(descriptor.kind === "folder" ? "EISDIR" : "ESPIPE");
    return descriptor;
  }

  folder(number: number): OpenFolder {
    const descriptor = this.get(number);
    if (descriptor.kind !== "folder") throw new FileError("ENOTDIR");
    return descriptor;
  }

  holdEntries(folder: OpenFolder, entries: readonly FolderEntry[]): readonly FolderEntry[] {
    let held = entries.length;
    for (const other of this.open.values()) {
      if (other.kind === "folder" && other !== folder) held += other.entries?.length ?? 0;
    }
    if (held > MAX_HELD_ENTRIES) throw new FileError("ENOMEM");
    folder.entries = entries;
    return entries;
  }

  /** An open folder is known by its path, and must stay the same folder when the plugin moves it. */
  followRename(from: string, to: string): void {
    for (const folder of this.open.values()) {
      if (folder.kind === "folder" && `${folder.path}/`.startsWith(`${from}/`))
        folder.path = to + folder.path.slice(from.length);
    }
  }

  has(number: number): boolean {
    return this.open.has(number);
  }

  renumber(from: number, to: number): void {
    const descriptor = this.get(from);
    if (from === to) return;
    this.close(to);
    this.open.delete(from);
    this.open.set(to, descriptor);
  }

  close(number: number): void {
    const descriptor = this.get(number);
    this.open.delete(number);
    if (descriptor.kind !== "file") return;
    Atomics.sub(this.shared, OPEN_FILES, 1);
    closeSync(descriptor.fd);
  }

  closeAll(): void {
    for (const number of this.open.keys()) this.close(number);
  }
}
