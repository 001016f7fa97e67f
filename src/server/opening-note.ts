import { mkdirSync, writeFileSync } from "node:fs";
import { version } from "../../package.json";
import { stateFolder } from "../os/paths.ts";
import type { Client } from "../session/state.ts";
import type { Server } from "./server.ts";

const greeted = new WeakSet<Server>();

/** Opens the release notes or a tip for a session's first client, if the config asks for that. */
export function showOpeningNote(server: Server, client: Client, isResuming: boolean): void {
  const { show_release_notes, show_startup_tips } = client.config.options;
  if (!(show_release_notes || show_startup_tips) || client.watching || greeted.has(server)) return;
  greeted.add(server);
  if (isResuming) return;
  const kind = show_release_notes && claimReleaseNotes() ? "is_release_notes" : show_startup_tips && "is_startup_tip";
  if (!kind) return;
  const args = { url: "about", floating: true, configuration: { [kind]: "true" } };
  server.run(client, [{ name: "launch-plugin", args }]);
}

/** True once for each version. Where that cannot be recorded it is never true, which is better than always. */
function claimReleaseNotes(): boolean {
  const folder = `${stateFolder()}/release-notes-shown`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${folder}/${version}`, "", { flag: "wx" });
    return true;
  } catch {
    return false;
  }
}
