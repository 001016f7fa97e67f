import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Surroundings } from "./pty-program.ts";

/** A private home for one executable of girih. Its sessions are ended with it. */
export class Sandbox implements AsyncDisposable {
  private readonly cwd: string = mkdtempSync("/tmp/girih-bench-");
  private readonly env: Surroundings["env"] = {
    PATH: process.env.PATH,
    HOME: this.cwd,
    ZELLIJ_SOCKET_DIR: this.cwd,
    SHELL: "/bin/sh",
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    LANG: "C.UTF-8",
  };
  readonly executable: string;

  constructor(executable: string) {
    this.executable = resolve(executable);
  }

  get surroundings(): Surroundings {
    return { env: this.env, cwd: this.cwd };
  }

  /** Returns the file's full path. */
  write(name: string, text: string): string {
    const path = join(this.cwd, name);
    writeFileSync(path, text);
    return path;
  }

  /** Runs a command that must succeed, and returns what it printed. */
  run(...words: string[]): string {
    const { success, stdout, stderr } = Bun.spawnSync([this.executable, ...words], this.surroundings);
    if (!success) throw new Error(`girih ${words.join(" ")} failed: ${stderr}`);
    return stdout.toString();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Bun.spawn([this.executable, "kill-all-sessions", "--yes"], { ...this.surroundings, stdout: "ignore" }).exited;
    rmSync(this.cwd, { recursive: true, force: true });
  }
}
