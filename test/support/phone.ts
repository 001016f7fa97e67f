// A tab of Chromium that is held like a phone: touch, a small screen, and a soft keyboard that composes.

import { expect } from "bun:test";
import type { CDPSession, Locator, Page } from "playwright-core";
import { Chromium, screenRows, type Tab, visit } from "./browser.ts";
import { eventually } from "./eventually.ts";
import type { TokenOptions, Web } from "./web.ts";

export const PORTRAIT = { width: 390, height: 760 };
const ANDROID = "Mozilla/5.0 (Linux; Android 15) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36";
const DRAG_STEPS = 8;
/** The key code that Android gives every key of a soft keyboard. */
const COMPOSING_KEY = 229;

type Point = [x: number, y: number];
type Stroke = [from: Point, to: Point];

export class Phone implements AsyncDisposable {
  readonly page: Page;

  constructor(
    private readonly tab: Tab,
    private readonly devTools: CDPSession,
  ) {
    this.page = tab.page;
  }

  button(name: string | RegExp): Locator {
    const named = { name, exact: true };
    return this.page.getByRole("button", named).or(this.page.getByRole("switch", named));
  }

  async tap(...names: (string | RegExp)[]): Promise<void> {
    for (const name of names) await this.button(name).tap();
  }

  /** The titles in the switcher that is open. */
  listed(): Promise<string[]> {
    return this.page.locator("dialog[open] .phone-row .phone-title").allTextContents();
  }

  async text(): Promise<string> {
    return (await screenRows(this.page)).join("\n");
  }

  async waitFor(wanted: string | RegExp): Promise<void> {
    await eventually(async () => expect(await this.text()).toMatch(wanted));
  }

  size(): Promise<{ columns: number; rows: number }> {
    return this.page.evaluate("({ columns: girih.terminal.cols, rows: girih.terminal.rows })");
  }

  isTyping(): Promise<boolean> {
    return this.page.evaluate("document.activeElement === girih.terminal.textarea");
  }

  /** Shows `word` as the one that the keyboard is composing. */
  compose(word: string): Promise<void> {
    const caret = { selectionStart: word.length, selectionEnd: word.length };
    return this.#softKey(() => this.devTools.send("Input.imeSetComposition", { text: word, ...caret }));
  }

  /** Puts `text` in place of the word being composed, if there is one. */
  commit(text: string): Promise<void> {
    return this.#softKey(() => this.devTools.send("Input.insertText", { text }));
  }

  async touch(type: "touchStart" | "touchMove" | "touchEnd", points: Point[], seconds?: number): Promise<void> {
    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
    await this.devTools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: seconds });
  }

  /** One finger for each stroke. They come to rest before they are lifted. */
  drag(...strokes: Stroke[]): Promise<void> {
    return this.#move(strokes, 1);
  }

  flick(stroke: Stroke): Promise<void> {
    return this.#move([stroke], 0);
  }

  /** The events carry their own times, so that a slow machine makes the same gesture. */
  async #move(strokes: Stroke[], restSeconds: number): Promise<void> {
    const start = Date.now() / 1000;
    for (let step = 0; step <= DRAG_STEPS; step++) {
      const between = (from: number, to: number): number => from + ((to - from) * step) / DRAG_STEPS;
      const points = strokes.map(([from, to]): Point => [between(from[0], to[0]), between(from[1], to[1])]);
      await this.touch(step === 0 ? "touchStart" : "touchMove", points, start + step / 100);
    }
    await this.touch("touchEnd", [], start + DRAG_STEPS / 100 + restSeconds);
  }

  async #softKey(edit: () => Promise<unknown>): Promise<void> {
    const key = { key: "Unidentified", windowsVirtualKeyCode: COMPOSING_KEY };
    await this.devTools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...key });
    await edit();
    await this.devTools.send("Input.dispatchKeyEvent", { type: "keyUp", ...key });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.tab[Symbol.asyncDispose]();
    // A test may stop the server, and the browser logs each attempt to reach it.
    expect(this.tab.problems.filter((problem) => !problem.includes("ERR_CONNECTION_REFUSED"))).toEqual([]);
  }
}

export function launchPhoneBrowser(viewport = PORTRAIT): Promise<Chromium> {
  return Chromium.launch({ viewport, userAgent: ANDROID, isMobile: true, hasTouch: true });
}

/** Goes to a session, and waits for the mobile view. */
export async function openPhone(browser: Chromium, web: Web, session: string, token?: TokenOptions): Promise<Phone> {
  const tab = await browser.openTab();
  const phone = new Phone(tab, await tab.page.context().newCDPSession(tab.page));
  await visit(tab.page, web, session, token);
  await phone.button("Menu").waitFor();
  return phone;
}
