// Real Chromium, found on PATH.

import { type BrowserContext, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { TIMEOUT_MS } from "./eventually.ts";
import type { TokenOptions, Web } from "./web.ts";

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const LOOKS = { viewport: { width: 1000, height: 700 }, colorScheme: "dark", reducedMotion: "reduce" } as const;

/** What a test can do in Firefox as well. */
export type Driven = Pick<Page, "goto" | "reload" | "bringToFront" | "evaluate"> & {
  keyboard: Pick<Page["keyboard"], "down" | "up" | "press" | "type">;
  mouse: Pick<Page["mouse"], "move" | "down" | "up" | "click" | "dblclick">;
};

/** A tab that starts with no cookies and no storage. */
export type Tab = AsyncDisposable & {
  page: Page;
  /** Uncaught errors, console errors and violations of the CSP so far. */
  problems: string[];
};

/** One window for a whole file, whose tests take a tab in turn: a window of their own costs each half a second. */
export class Chromium implements AsyncDisposable {
  private constructor(private readonly context: BrowserContext) {}

  /** Unless the flags say otherwise the page draws with elements, because WebGL without a GPU is slow. */
  static async launch(options: BrowserContextOptions = {}, flags = ["--disable-3d-apis"]): Promise<Chromium> {
    const browser = await chromium.launch({ executablePath: Bun.which("chromium")!, args: [...FLAGS, ...flags] });
    const context = await browser.newContext({ ...LOOKS, ...options });
    context.setDefaultTimeout(TIMEOUT_MS);
    // The window would close with its last tab.
    await context.newPage();
    return new Chromium(context);
  }

  async openTab(): Promise<Tab> {
    await this.context.clearCookies();
    const page = await this.context.newPage();
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
    page.on("console", (message) => {
      // Being refused is how the page learns that it must log in, and the browser logs every refusal.
      if (message.type() === "error" && !message.text().includes("status of 401")) problems.push(message.text());
    });
    const close = async (): Promise<void> => {
      // A later server may get the same port. A tab that has been nowhere has no storage.
      await page.evaluate("localStorage.clear()").catch(() => {});
      await page.close();
    };
    return { page, problems, [Symbol.asyncDispose]: close };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.context.browser()?.close();
  }
}

/** Opens `path` with the cookie of a new token, which is quicker than the login form. */
export async function visit(page: Page, web: Web, path: string, token: TokenOptions = {}): Promise<void> {
  const [name, value] = (await web.login(token)).split("=") as [string, string];
  await page.context().addCookies([{ name, value, url: web.url }]);
  await page.goto(`${web.url}/${path}`);
}

/** Opens `url` and goes through the login. */
export async function logIn(page: Page, url: string, token: string): Promise<void> {
  await page.goto(url);
  await page.getByLabel("Login token").fill(token);
  await page.getByRole("button", { name: "Log in" }).click();
}

/** The rows of the page's terminal, without their trailing blanks. */
export function screenRows(page: Driven): Promise<string[]> {
  return page.evaluate(`Array.from({ length: girih.terminal.rows }, (_, row) =>
    girih.terminal.buffer.active.getLine(row).translateToString(true).trimEnd())`);
}

type Point = { x: number; y: number };

/** The middle of the first cell of `text`, in the first row that has both it and `beside`. The row must have no wide cells. */
export async function cellOf(page: Driven, text: string, beside = ""): Promise<Point> {
  const rows = await screenRows(page);
  const row = rows.findIndex((each) => each.includes(text) && each.includes(beside));
  if (row < 0) throw new Error(`"${text}" is not on the screen:\n${rows.join("\n")}`);
  const { x, y, width, height } = await page.evaluate<Point & { width: number; height: number }>(
    `document.querySelector(".xterm-screen").getBoundingClientRect().toJSON()`,
  );
  const columns: number = await page.evaluate("girih.terminal.cols");
  return { x: x + ((rows[row]!.indexOf(text) + 0.5) * width) / columns, y: y + ((row + 0.5) * height) / rows.length };
}

export async function dragOver({ mouse }: Driven, from: Point, to: Point): Promise<void> {
  await mouse.move(from.x, from.y);
  await mouse.down();
  await mouse.move(to.x, to.y, { steps: 3 });
  await mouse.up();
}
