import type { TabInfo } from "../../src/protocol/info.ts";
import { createHome, type Home, type HomeOptions, type OpenOptions, type RunOptions, type RunResult } from "./home.ts";
import type { Matcher, Screen } from "./screen.ts";

export const SESSION_NAME = "test";

export type SessionOptions = HomeOptions & {
  columns?: number;
  rows?: number;
  /** The text of the config file. */
  config?: string;
  /** More arguments for the command that starts the session. */
  args?: string[];
  /** Files to write into the home first, by relative path. */
  files?: Record<string, string>;
};

/** A row of `list-panes --json`: the keys that most tests read, and the rest. */
export type ListedPane = {
  id: number;
  title: string;
  is_plugin: boolean;
  is_focused: boolean;
  exited: boolean;
  exit_status: number | null;
  pane_x: number;
  pane_y: number;
  pane_columns: number;
  pane_rows: number;
  [key: string]: unknown;
};

/** A running session, as a script sees it. */
export class Session implements AsyncDisposable {
  constructor(readonly home: Home) {}

  run(args: readonly string[], options?: RunOptions): Promise<RunResult> {
    return this.home.run(["--session", SESSION_NAME, ...args], options);
  }

  /** Runs an action that must succeed, and returns what it printed. */
  action(...args: string[]): Promise<string> {
    return succeed(this.home, ["--session", SESSION_NAME, "action", ...args]);
  }

  async panes(): Promise<ListedPane[]> {
    return JSON.parse(await this.action("list-panes", "--json"));
  }

  async tabs(): Promise<TabInfo[]> {
    return JSON.parse(await this.action("list-tabs", "--json"));
  }

  async serverPid(): Promise<number> {
    const listing = await succeed(this.home, ["list-sessions", "--json"]);
    const sessions: { name: string; server_pid: number | null }[] = JSON.parse(listing);
    const pid = sessions.find(({ name }) => name === SESSION_NAME)?.server_pid;
    if (!pid) throw new Error(`The session has no server: ${listing}`);
    return pid;
  }

  /** Attaches another client and waits for its first frame. */
  async attach(options?: OpenOptions): Promise<Screen> {
    const screen = this.home.open(["attach", SESSION_NAME], options);
    await screen.waitFor(/\S/);
    return screen;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.home[Symbol.asyncDispose]();
  }
}

/** A session with a person at it. The commonest things to do with `screen` can be done on the session itself. */
export class AttachedSession extends Session {
  constructor(
    home: Home,
    readonly screen: Screen,
  ) {
    super(home);
  }

  type: Screen["type"] = (input) => this.screen.type(input);
  press: Screen["press"] = (...keys) => this.screen.press(...keys);
  paste: Screen["paste"] = (text) => this.screen.paste(text);
  resize: Screen["resize"] = (columns, rows) => this.screen.resize(columns, rows);
  lines: Screen["lines"] = () => this.screen.lines();
  text: Screen["text"] = () => this.screen.text();
  waitFor: Screen["waitFor"] = (matcher) => this.screen.waitFor(matcher);
  waitForGone: Screen["waitForGone"] = (matcher) => this.screen.waitForGone(matcher);
  waitForPrompt: Screen["waitForPrompt"] = () => this.screen.waitForPrompt();
  expectScreen: Screen["expectScreen"] = (lines) => this.screen.expectScreen(lines);
}

/** Starts a session in a terminal, and waits for `ready`: the shell's prompt unless told otherwise. */
export function startSession(options: SessionOptions & { ready?: Matcher } = {}): Promise<AttachedSession> {
  const { columns, rows, args = [], ready } = options;
  return inNewHome(options, async (home, configArgs) => {
    const screen = home.open([...configArgs, "--session", SESSION_NAME, ...args], { columns, rows });
    await (ready ? screen.waitFor(ready) : screen.waitForPrompt());
    return new AttachedSession(home, screen);
  });
}

/** Starts a session with no client. */
export function startHeadless(options: SessionOptions = {}): Promise<Session> {
  const { columns, rows, args = [] } = options;
  const size = columns || rows ? ["--size", `${columns ?? 80}x${rows ?? 24}`] : [];
  return inNewHome(options, async (home, configArgs) => {
    await succeed(home, [...configArgs, "attach", "-b", SESSION_NAME, ...size, ...args]);
    return new Session(home);
  });
}

async function inNewHome<T>(
  options: SessionOptions,
  start: (home: Home, configArgs: string[]) => Promise<T>,
): Promise<T> {
  // Cleans up after a start that fails, since the test then has nothing to dispose of.
  await using onFailure = new AsyncDisposableStack();
  const home = onFailure.use(createHome(options));
  for (const [path, text] of Object.entries(options.files ?? {})) home.write(path, text);
  const { config } = options;
  const session = await start(
    home,
    config === undefined ? [] : ["--config", home.write(".config/girih/config.kdl", config)],
  );
  onFailure.move();
  return session;
}

async function succeed(home: Home, args: string[]): Promise<string> {
  const { status, stdout, stderr } = await home.run(args);
  if (status !== 0) throw new Error(`girih ${args.join(" ")} exited with status ${status}:\n${stderr}`);
  return stdout;
}
