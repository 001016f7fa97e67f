import { mkdirSync, writeFileSync } from "node:fs";
import { version } from "../../../package.json";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { Client, Session } from "../../session/state.ts";
import { stateFolder } from "../../storage/paths.ts";

export interface OpeningNoteServices {
  readonly session: Session;
  readonly files: FileWorkers;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Opens the release notes or a tip for a session's first client, if the config asks for that. */
export class OpeningNote {
  private isDone = false;

  constructor(private readonly runtime: OpeningNoteServices) {}

  async offerTo(client: Client, isResuming: boolean): Promise<void> {
    const { runtime } = this;
    const { show_release_notes, show_startup_tips } = client.config.options;
    if (!(show_release_notes || show_startup_tips) || client.watching || this.isDone) return;
    this.isDone = true;
    if (isResuming) return;
    const isNew = show_release_notes && (await runtime.files.run(stateFolder(), claimReleaseNotes).catch(() => false));
    const kind = isNew ? "is_release_notes" : show_startup_tips && "is_startup_tip";
    if (!kind || !runtime.session.clients.includes(client)) return;
    const args = { url: "about", floating: true, configuration: { [kind]: "true" } };
    runtime.run(client, [{ name: "launch-plugin", args }]);
  }
}

/** Runs in a file worker. True once for each version, and never where that cannot be recorded. */
export function claimReleaseNotes(): boolean {
  const folder = `${stateFolder()}/release-notes-shown`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${folder}/${version}`, "", { flag: "wx" });
    return true;
  } catch {
    return false;
  }
}
