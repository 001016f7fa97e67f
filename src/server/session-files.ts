import type { Eventual } from "../base/eventual.ts";
import type { Variables } from "../base/process-defaults.ts";
import type { LastTurn, TurnFormat } from "../config/agents/answers.ts";
import { locatePlugin } from "../config/data-folder.ts";
import { readPluginUrl } from "../config/kdl/plugins.ts";
import type { Layout, LayoutSource } from "../config/layouts/layout.ts";
import { isRemoteLayout, layoutPlace, loadLayout } from "../config/layouts/load.ts";
import type { FileWorkers } from "../os/files/file-workers.ts";
import { isEnterable } from "../os/files/files.ts";
import type { Loop } from "../os/loop/loop.ts";
import { temporaryFolder, withVariables } from "../os/process/variables.ts";
import { kindOfPath } from "../plugins/host/highlights/path-kinds.ts";
import type { FilePort, Spool } from "../session/ports.ts";
import type { Session } from "../session/state.ts";
import { ownFoldersAnswer } from "../storage/own-folders.ts";
import { readLastTurn } from "./conversations/last-turn.ts";
import { runGit } from "./git/git-runner.ts";
import { TextSpool } from "./panes/text-spool.ts";
import { findLayout } from "./startup.ts";

export interface SessionFileServices {
  readonly session: Session;
  readonly files: FileWorkers;
  readonly server: { readonly loop: Loop };
}

/** Touches the paths that a session's actions name, in file workers. */
export class SessionFiles implements FilePort {
  constructor(private readonly runtime: SessionFileServices) {}

  private get variables(): Variables {
    return this.runtime.session.defaults.variables;
  }

  openSpool(): Spool {
    return new TextSpool(this.runtime.files, temporaryFolder(this.variables));
  }

  runGit(folder: string, args: readonly string[], searchPath: string | undefined): Promise<string> {
    return runGit(this.runtime.server.loop, this.runtime.session, folder, args, searchPath);
  }

  isFolder(path: string): Promise<boolean> {
    return this.runtime.files.run(path, isEnterable, path);
  }

  kindOf(path: string): Promise<"file" | "folder" | undefined> {
    return this.runtime.files.run(path, kindOfPath, path);
  }

  locatePlugin(url: string, cwd: string): Promise<string> {
    const { files, session } = this.runtime;
    return files.run(
      withVariables(this.variables, () => readPluginUrl(url, cwd)).slice("file:".length),
      locatePlugin,
      url,
      cwd,
      session.startFlags?.dataFolder,
    );
  }

  loadLayout(source: LayoutSource): Eventual<Layout> {
    const { text, name = "default" } = source;
    const readsFiles = text === undefined ? !isRemoteLayout(name) : text.includes("include");
    if (!readsFiles) return withVariables(this.variables, () => findLayout(source));
    return this.runtime.files.run(layoutPlace(source), loadLayout, source);
  }

  readLastTurn(path: string, conversationId: string, format: TurnFormat): Promise<LastTurn | undefined> {
    return this.runtime.files.run(path, readLastTurn, path, conversationId, format);
  }

  ownFoldersAnswer(): Promise<void> {
    return ownFoldersAnswer(this.runtime.files);
  }
}
