import { dirname } from "node:path";
import type { PluginHost } from "../../../plugins/api/api.ts";
import type { PipeMessage } from "../../../session/ports.ts";

/** Decides what is done with the chosen path: it is opened, or returned to whoever asked for one. */
export class Picking {
  private asker: PipeMessage | undefined;
  private opensInPlace: boolean;

  constructor(private readonly host: PluginHost) {
    this.opensInPlace = host.configuration.close_on_selection === "true";
  }

  /** Whether the browser is there for one choice only. */
  get isPassing(): boolean {
    return this.opensInPlace || this.asker !== undefined;
  }

  /** What choosing a file, or the folder that is shown, would do. */
  verb(isFolder: boolean): string {
    if (this.asker) return isFolder ? "Pick this folder" : "Pick";
    return isFolder ? "Shell here" : "Edit";
  }

  /** Returns whether the message was a request for a path. */
  take(message: PipeMessage): boolean {
    if (!message.isPrivate || message.name !== "filepicker") return false;
    const { source, args } = message;
    // A key binding has nowhere to take an answer.
    if (args.open_directly === "true" || source.kind === "key") {
      this.opensInPlace = true;
      return true;
    }
    const earlier = this.asker?.source;
    const pipeId = source.kind === "cli" ? source.pipeId : undefined;
    if (earlier?.kind === "cli" && earlier.pipeId !== pipeId) this.host.command("UnblockCliPipeInput", earlier.pipeId);
    if (pipeId !== undefined) this.host.command("BlockCliPipeInput", pipeId);
    this.asker = message;
    return true;
  }

  async choose(path: string, isFolder: boolean): Promise<void> {
    if (this.asker) return this.answer(this.asker, path);
    const file = isFolder ? { path } : { path, cwd: dirname(path) };
    if (!this.opensInPlace) await this.host.command(isFolder ? "OpenTerminal" : "OpenFile", { file });
    else {
      const command = isFolder ? "OpenTerminalInPlaceOfPlugin" : "OpenFileInPlaceOfPlugin";
      await this.host.command(command, { file, closePlugin: true });
    }
  }

  private answer({ source, args }: PipeMessage, path: string): void {
    if (source.kind === "plugin") {
      this.host.command("MessageToPlugin", { pluginId: source.paneId, name: "filepicker_result", payload: path, args });
    } else if (source.kind === "cli") {
      this.host.command("CliPipeOutput", { pipeId: source.pipeId, output: path });
      this.host.command("UnblockCliPipeInput", source.pipeId);
    }
    this.host.command("CloseSelf");
  }
}
