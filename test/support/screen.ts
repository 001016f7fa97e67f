import { expect } from "bun:test";
import { TIMEOUT_MS } from "./eventually.ts";
import { boxed, HostTerminal } from "./host-terminal.ts";
import { keyBytes, type MouseOptions, mouseBytes, type Point } from "./keys.ts";

/** The PTY hangs up after the last output, unless a process that the program left behind holds it open. */
const LAST_OUTPUT_MS = 2000;

export type Matcher = string | RegExp | ((screen: Screen) => boolean);

export type ScreenOptions = { columns: number; rows: number; env: Record<string, string>; cwd: string };

/** A program on a real PTY, and what a person at that terminal would see and could do. */
export class Screen extends HostTerminal {
  /** Everything the program has written, escape sequences included. */
  output = "";
  /** The exit status (128 plus the number of a fatal signal), once the program has ended and its last output has been drawn. */
  readonly exited: Promise<number>;
  /** For its terminal settings, such as `localFlags`. */
  readonly pty: Bun.Terminal;
  readonly pid: number;
  readonly #watchers = new Set<() => void>();
  #status: number | undefined;

  constructor(command: string[], { columns, rows, env, cwd }: ScreenOptions) {
    super(columns, rows);
    const decoder = new TextDecoder();
    const hungUp = Promise.withResolvers<void>();
    const child = Bun.spawn(command, {
      env,
      cwd,
      terminal: {
        cols: columns,
        rows,
        data: (_, bytes) => {
          this.output += decoder.decode(bytes, { stream: true });
          this.terminal.write(bytes.slice(), () => this.#notify());
        },
        exit: () => hungUp.resolve(),
      },
    });
    this.pid = child.pid;
    this.pty = child.terminal!;
    this.terminal.onData((answer) => this.type(answer));
    this.exited = child.exited.then(async (status) => {
      await Promise.race([hungUp.promise, Bun.sleep(LAST_OUTPUT_MS)]);
      await new Promise<void>((drawn) => this.terminal.write("", drawn));
      this.#status = status;
      this.#notify();
      return status;
    });
  }

  type(input: string | Uint8Array): void {
    if (!this.pty.closed) this.pty.write(input);
  }

  /** Presses keys named as in a config file: `press("Ctrl p", "r")`. */
  press(...keys: string[]): void {
    for (const key of keys) this.type(keyBytes(key, this.modes.applicationCursorKeysMode));
  }

  paste(text: string): void {
    this.type(this.modes.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text);
  }

  click(at: Point, options?: MouseOptions): void {
    this.type(mouseBytes("press", at, options) + mouseBytes("release", at, options));
  }

  drag(from: Point, to: Point, options?: MouseOptions): void {
    this.type(
      mouseBytes("press", from, options) + mouseBytes("drag", to, options) + mouseBytes("release", to, options),
    );
  }

  hover(at: Point): void {
    this.type(mouseBytes("hover", at));
  }

  wheel(at: Point, direction: "up" | "down", options?: MouseOptions): void {
    this.type(mouseBytes(`wheel-${direction}`, at, options));
  }

  resize(columns: number, rows: number): void {
    this.terminal.resize(columns, rows);
    this.pty.resize(columns, rows);
  }

  /** Closes the terminal under the program, as closing its window does. */
  close(): void {
    this.pty.close();
  }

  waitFor(matcher: Matcher): Promise<void> {
    return this.#until(() => this.#matches(matcher), describe(matcher));
  }

  waitForGone(matcher: Matcher): Promise<void> {
    return this.#until(() => !this.#matches(matcher), `${describe(matcher)} to go`);
  }

  /** Waits until the cursor stands after a shell's prompt. */
  waitForPrompt(): Promise<void> {
    return this.#until(() => /[$#] $/.test(this.slice(this.cursor.y, 0, this.cursor.x)), "a prompt");
  }

  /** Waits for exactly this screen. Trailing spaces and empty rows at the bottom do not count. */
  async expectScreen(lines: readonly string[]): Promise<void> {
    const wanted = lines
      .map((line) => line.trimEnd())
      .join("\n")
      .trimEnd();
    await this.#until(() => this.text().trimEnd() === wanted, `this screen:\n${boxed(lines, this.columns)}`);
  }

  #matches(matcher: Matcher): boolean {
    if (typeof matcher === "function") return matcher(this);
    return typeof matcher === "string" ? this.text().includes(matcher) : this.text().search(matcher) >= 0;
  }

  #notify(): void {
    for (const watcher of this.#watchers) watcher();
  }

  async #until(condition: () => boolean, wanted: string): Promise<void> {
    // Made now, so that its stack names the line of the test that waits.
    const failure = new Error();
    const outcome = Promise.withResolvers<boolean>();
    const watcher = (): void => {
      const ended = this.#status !== undefined;
      // A terminal shows nothing of a synchronised frame until its end, so neither do we.
      if (this.modes.synchronizedOutputMode && !ended) return;
      try {
        if (condition()) outcome.resolve(true);
        else if (ended) outcome.resolve(false);
      } catch (error) {
        outcome.reject(error);
      }
    };
    const timer = setTimeout(() => outcome.resolve(false), TIMEOUT_MS);
    this.#watchers.add(watcher);
    watcher();
    const met = await outcome.promise.finally(() => {
      clearTimeout(timer);
      this.#watchers.delete(watcher);
    });
    if (met) return expect().pass();
    const reason = this.#status === undefined ? "Timed out" : `The program exited with status ${this.#status} while`;
    failure.message = `${reason} waiting for ${wanted}\nThe screen shows:\n${this.picture()}`;
    throw failure;
  }
}

function describe(matcher: Matcher): string {
  return typeof matcher === "string" ? JSON.stringify(matcher) : String(matcher);
}
