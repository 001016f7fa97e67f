import type { FileWorkers } from "../../os/files/file-workers.ts";
import { removeSave, savesFolder } from "../../storage/saves.ts";
import { copySave, moveSave, writeSave } from "./disk.ts";
import type { LongText } from "./long-texts.ts";

/** Longer than the timeout for other file work, since a save waits for `fsync`. */
const SAVE_LIMIT_MS = 15_000;

/** Writes one session's saves through the file workers, in the order of the calls. */
export class SaveWriter {
  private hasWritten = false;
  /** There was no save of this name until this writer made one. */
  private isAuthor = false;

  constructor(
    private readonly files: FileWorkers,
    private readonly session: { readonly name: string; readonly createdAt: number },
    private readonly foundDamaged: (keptAs: string) => void,
  ) {}

  async write(body: string, texts: readonly LongText[] = []): Promise<void> {
    const { name, createdAt } = this.session;
    const { wasSaved, damagedKeptAs } = await this.run(writeSave, name, createdAt, body, texts);
    if (this.hasWritten) return;
    this.hasWritten = true;
    this.isAuthor = !wasSaved;
    if (damagedKeptAs) this.foundDamaged(damagedKeptAs);
  }

  keepCopy(): Promise<string | undefined> {
    return this.run(copySave, this.session.name);
  }

  /** Moves the save after the session has been renamed. */
  async moveFrom(oldName: string): Promise<void> {
    if (oldName !== this.session.name) await this.run(moveSave, oldName, this.session.name);
  }

  /** Removes the save, unless there was one of that name before this writer's first. */
  async removeOwn(): Promise<void> {
    if (this.isAuthor) await this.remove();
  }

  async remove(): Promise<void> {
    await this.run(removeSave, this.session.name);
  }

  private run<Args extends unknown[], Result>(job: (...args: Args) => Result, ...args: Args): Promise<Awaited<Result>> {
    return this.files.runWithin(SAVE_LIMIT_MS, savesFolder(), job, ...args);
  }
}
