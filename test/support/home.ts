import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { openHomes } from "./open-homes.ts";
import { killTagged, type ProcessInfo, signalEach, taggedProcesses } from "./processes.ts";
import { Screen } from "./screen.ts";

export const PROJECT_ROOT = resolve(import.meta.dir, "../..");
export const EXECUTABLE = resolve(process.env.GIRIH_TEST_EXECUTABLE ?? join(PROJECT_ROOT, "dist/girih"));

const TAG_VARIABLE = "TEST_HOME_TAG";

/** Changes to the environment. `undefined` removes a variable. */
export type Environment = Record<string, string | undefined>;

export const OWN_LOOK: Environment = { GIRIH_LOOK: undefined };

type LaunchOptions = {
  env?: Environment;
  /** Absolute, or relative to the home. */
  cwd?: string;
  /** Another program to run in place of girih. */
  program?: string;
};
export type RunOptions = LaunchOptions & { stdin?: string | Uint8Array };
export type OpenOptions = LaunchOptions & { columns?: number; rows?: number };
export type RunResult = { status: number; stdout: string; stderr: string };

export type HomeOptions = {
  env?: Environment;
  /** For a test that provokes an error in the server's log on purpose. */
  allowLoggedErrors?: boolean;
};

/** A private user account: nothing started in it sees the real user's files, sessions or variables. */
export class Home implements AsyncDisposable {
  // Not under TMPDIR, which can be too long to leave room for a socket's path.
  readonly path = realpathSync(mkdtempSync("/tmp/girih-"));
  readonly env: Environment;
  readonly #options: HomeOptions;
  readonly #screens: Screen[] = [];

  constructor(options: HomeOptions) {
    openHomes.add(this);
    this.#options = options;
    this.env = {
      PATH: process.env.PATH,
      HOME: this.path,
      XDG_CONFIG_HOME: join(this.path, ".config"),
      XDG_CACHE_HOME: join(this.path, ".cache"),
      XDG_DATA_HOME: join(this.path, ".local/share"),
      XDG_STATE_HOME: join(this.path, ".local/state"),
      XDG_RUNTIME_DIR: this.mkdir(".run"),
      TMPDIR: this.mkdir(".tmp"),
      ZELLIJ_SOCKET_DIR: this.mkdir(".sockets"),
      SHELL: "/bin/sh",
      PS1: "$ ",
      TERM: "xterm-256color",
      COLORTERM: "truecolor",
      // Tests of other things read "Tab #1", "Pane #1" and Zellij's geometry. `OWN_LOOK` gives the real defaults.
      GIRIH_LOOK: "zellij",
      LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
      ...options.env,
    };
  }

  /** Runs girih to its end with no terminal. */
  async run(args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const child = Bun.spawn([options.program ?? EXECUTABLE, ...args], {
      ...this.#surroundings(options),
      stdin: options.stdin === undefined ? "ignore" : new Blob([options.stdin]),
      stdout: "pipe",
      stderr: "pipe",
    });
    const [status, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    return { status, stdout, stderr };
  }

  /** Starts girih in a terminal of its own. */
  open(args: readonly string[], options: OpenOptions = {}): Screen {
    const { columns = 80, rows = 24, program = EXECUTABLE } = options;
    const screen = new Screen([program, ...args], { columns, rows, ...this.#surroundings(options) });
    this.#screens.push(screen);
    return screen;
  }

  /** Makes a folder and returns its full path. */
  mkdir(relativePath: string): string {
    const path = resolve(this.path, relativePath);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }

  /** Writes a file and returns its full path. One that starts with `#!` can be run. */
  write(relativePath: string, text: string): string {
    const path = resolve(this.path, relativePath);
    this.mkdir(dirname(path));
    writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    return path;
  }

  read(relativePath: string): string {
    return readFileSync(resolve(this.path, relativePath), "utf8");
  }

  /** Every living process that was started in this home, or descends from one that was. */
  processes(): ProcessInfo[] {
    return taggedProcesses(this.#tag);
  }

  /** Kills all its processes before any can react, and leaves their files behind, as a power cut would. */
  async cutPower(): Promise<void> {
    signalEach(this.processes(), "SIGSTOP");
    await killTagged(this.#tag);
  }

  /** The logs of all its servers. */
  log(): string {
    const folder = join(this.env.XDG_STATE_HOME ?? join(this.path, ".local/state"), "girih/logs");
    if (!existsSync(folder)) return "";
    return readdirSync(folder)
      .filter((name) => /\.(log|err)$/.test(name))
      .map((name) => this.read(join(folder, name)))
      .join("");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    openHomes.delete(this);
    // Read first: what a server says while its panes are killed around it is not the test's doing.
    const log = this.log();
    await killTagged(this.#tag);
    for (const screen of this.#screens) screen.close();
    rmSync(this.path, { recursive: true, force: true });
    if (log.includes(" ERROR ") && !this.#options.allowLoggedErrors) {
      throw new Error(`A server logged an error:\n${log}`);
    }
  }

  get #tag(): string {
    return `${TAG_VARIABLE}=${this.path}`;
  }

  #surroundings({ env, cwd = "." }: LaunchOptions): { env: Record<string, string>; cwd: string } {
    const variables = Object.entries<string | undefined>({ ...this.env, ...env, [TAG_VARIABLE]: this.path });
    return {
      env: Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined)),
      cwd: resolve(this.path, cwd),
    };
  }
}

/** Use with `await using`: the end of the block kills its processes and removes its files. */
export function createHome(options: HomeOptions = {}): Home {
  return new Home(options);
}
