import { resolve } from "node:path";
import { PrivateHome } from "./private-home.ts";

/** A private home for one executable of girih. Its sessions are ended with it. */
export class Sandbox extends PrivateHome implements AsyncDisposable {
  readonly executable: string;

  constructor(executable: string) {
    super();
    this.executable = resolve(executable);
  }

  /** Runs a command that must succeed, and returns what it printed. */
  run(...words: string[]): string {
    const { success, stdout, stderr } = Bun.spawnSync([this.executable, ...words], this.spawnOptions);
    if (!success) throw new Error(`girih ${words.join(" ")} failed: ${stderr}`);
    return stdout.toString();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Bun.spawn([this.executable, "kill-all-sessions", "--yes"], { ...this.spawnOptions, stdout: "ignore" }).exited;
    this.clear();
  }
}
