// Real Chromium, found on PATH.

import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** A tab with cookies and storage of its own. */
export type Tab = AsyncDisposable & {
  page: Page;
  /** Uncaught errors, console errors and violations of the CSP so far. */
  problems: string[];
};

export function launchBrowser(flags: string[] = []): Promise<Browser> {
  return chromium.launch({ executablePath: Bun.which("chromium") ?? "chromium", args: [...FLAGS, ...flags] });
}

export async function openTab(browser: Browser, options: BrowserContextOptions = {}): Promise<Tab> {
  const context = await browser.newContext({ viewport: { width: 1000, height: 700 }, colorScheme: "dark", ...options });
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on("console", (message) => {
    // Being refused is how the page learns that it must log in, and the browser logs every refusal.
    if (message.type() === "error" && !message.text().includes("status of 401")) problems.push(message.text());
  });
  return { page, problems, [Symbol.asyncDispose]: () => context.close() };
}

/** Opens `url` and goes through the login. */
export async function logIn(page: Page, url: string, token: string): Promise<void> {
  await page.goto(url);
  await page.getByLabel("Login token").fill(token);
  await page.getByRole("button", { name: "Log in" }).click();
}

/** The rows of the page's terminal, without their trailing blanks. */
export function screenRows(page: Page): Promise<string[]> {
  return page.evaluate(`Array.from({ length: girih.terminal.rows }, (_, row) =>
    girih.terminal.buffer.active.getLine(row).translateToString(true).trimEnd())`);
}
