import type { Eventual } from "../../base/eventual.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import { addToTemporaryFile, removeTemporaryFile, writeTextFile } from "../../os/files/text-files.ts";
import type { Spool } from "../../session/ports.ts";

/** Text is handed to a file worker in pieces of about this length. */
const PIECE_CHARACTERS = 48 * 1024;
/** Enough to copy gigabytes to a slow disk. */
const COPY_LIMIT_MS = 120_000;

/** Gathers text of any length in a temporary file, off the loop. A short text touches no file until it is used. */
export class TextSpool implements Spool {
  private readonly path: string;
  private pending = "";
  private hasFile = false;

  constructor(
    private readonly files: FileWorkers,
    folder: string,
  ) {
    this.path = `${folder}/girih-${crypto.randomUUID()}.txt`;
  }

  add(text: string): Eventual<void> {
    this.pending += text;
    return this.pending.length < PIECE_CHARACTERS ? undefined : this.flush();
  }

  async keep(): Promise<string> {
    await this.flush();
    return this.path;
  }

  async saveAs(path: string): Promise<void> {
    if (this.hasFile) await this.files.runWithin(COPY_LIMIT_MS, path, writeTextFile, path, this.path, this.pending);
    else await this.files.run(path, writeTextFile, path, undefined, this.pending);
  }

  async discard(): Promise<void> {
    if (this.hasFile) await this.files.run(this.path, removeTemporaryFile, this.path);
  }

  private flush(): Promise<void> {
    const { path, pending, hasFile } = this;
    this.pending = "";
    this.hasFile = true;
    return this.files.run(path, addToTemporaryFile, path, pending, !hasFile);
  }
}
