import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  promises,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { reasonOf, stampOf } from "../../os/files.ts";
import {
  examineSave,
  headerFor,
  isSaved,
  LATEST_SAVE,
  newerSave,
  PREVIOUS_SAVE,
  removeSave,
  saveFolder,
} from "../../os/saves.ts";
import { failed, UserError } from "../../protocol/errors.ts";

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const PRIVATE_FILE = { mode: 0o600 };
const DRAFT_SUFFIX = ".tmp";

async function flush(path: string): Promise<void> {
  await using file = await promises.open(path, "r");
  await file.sync();
}

function flushNow(path: string): void {
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

function discard(draft: string): void {
  try {
    rmSync(draft, { force: true });
  } catch {
    // The next server of this name sweeps it up.
  }
}

/**
 * Puts one session's saves on disk. A draft is written and synced, and only then renamed into place, so there is a
 * whole save at every moment. Renames are never left in flight: an older save could land after a newer one.
 */
export class SaveWriter {
  /** The latest save, while it is known to be good. */
  private known: { stamp: string | undefined; header: string } | undefined;
  private drafts = 0;
  private hasLooked = false;
  /** There was no save of this name until this writer made one. */
  isAuthor = false;

  constructor(
    private readonly session: { readonly name: string; readonly createdAt: number },
    private readonly foundDamaged: (keptAs: string) => void,
  ) {}

  /** Does not wait on the disk. It gives up quietly if `writeNow` or `moveFrom` overtakes it. */
  async write(body: string): Promise<void> {
    const folder = saveFolder(this.session.name);
    const draft = this.nextDraft(folder);
    const turn = this.drafts;
    try {
      const header = this.headerIfNew(folder, body);
      if (header === undefined) return;
      const created = await promises.mkdir(folder, PRIVATE_FOLDER);
      await promises.writeFile(draft, `${header}\n${body}`, PRIVATE_FILE);
      await flush(draft);
      if (turn !== this.drafts) return discard(draft);
      this.commit(folder, draft, header);
      await flush(folder);
      if (created) await flush(dirname(folder));
    } catch (error) {
      discard(draft);
      if (turn === this.drafts) throw this.explain(folder, error);
    }
  }

  /** For the last save, which a slow disk must not leave unfinished when the server exits. */
  writeNow(body: string): void {
    const folder = saveFolder(this.session.name);
    const draft = this.nextDraft(folder);
    try {
      const header = this.headerIfNew(folder, body);
      if (header === undefined) return;
      const created = mkdirSync(folder, PRIVATE_FOLDER);
      writeFileSync(draft, `${header}\n${body}`, PRIVATE_FILE);
      flushNow(draft);
      this.commit(folder, draft, header);
      flushNow(folder);
      if (created) flushNow(dirname(folder));
    } catch (error) {
      discard(draft);
      throw this.explain(folder, error);
    }
  }

  /** Keeps a write that is under way from landing. */
  abandon(): void {
    this.drafts++;
  }

  /** Follows a change of the session's name. */
  moveFrom(oldName: string): void {
    this.abandon();
    const { name } = this.session;
    if (oldName === name || !isSaved(oldName)) return;
    try {
      if (!isSaved(name)) removeSave(name);
      renameSync(saveFolder(oldName), saveFolder(name));
    } catch (error) {
      throw this.explain(saveFolder(name), error);
    }
  }

  private nextDraft(folder: string): string {
    return `${folder}/${process.pid}-${++this.drafts}${DRAFT_SUFFIX}`;
  }

  /** Undefined if the latest save says the same already. */
  private headerIfNew(folder: string, body: string): string | undefined {
    if (!this.hasLooked) this.lookAround(folder);
    const latest = `${folder}/${LATEST_SAVE}`;
    if (!this.known || this.known.stamp !== stampOf(latest)) this.examine(latest);
    this.hasLooked = true;
    const header = headerFor(this.session.createdAt, body);
    return header === this.known?.header ? undefined : header;
  }

  private lookAround(folder: string): void {
    this.isAuthor = !isSaved(this.session.name);
    const files = existsSync(folder) ? readdirSync(folder) : [];
    for (const file of files) if (file.endsWith(DRAFT_SUFFIX)) discard(`${folder}/${file}`);
  }

  /** A damaged save is set aside, so that it does not take the place of the good one before it. */
  private examine(latest: string): void {
    const save = examineSave(latest);
    this.known = save.state === "good" ? { stamp: stampOf(latest), header: save.header } : undefined;
    if (save.state === "newer") throw newerSave(this.session.name, save.format);
    if (save.state === "unreadable") throw new Error(save.reason);
    if (save.state !== "damaged") return;
    const keptAs = `${dirname(latest)}/damaged-${Date.now()}.kdl`;
    renameSync(latest, keptAs);
    if (!this.hasLooked) this.foundDamaged(keptAs);
  }

  private commit(folder: string, draft: string, header: string): void {
    const latest = `${folder}/${LATEST_SAVE}`;
    if (this.known) renameSync(latest, `${folder}/${PREVIOUS_SAVE}`);
    renameSync(draft, latest);
    this.known = { stamp: stampOf(latest), header };
  }

  private explain(folder: string, error: unknown): UserError {
    // The cause comes first, since the status bar may have room for no more.
    return error instanceof UserError ? error : failed(`Cannot save the session: ${reasonOf(error)}, in ${folder}.`);
  }
}
