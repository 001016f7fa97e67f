import { messageOf } from "../../base/errors.ts";
import { ZELLIJ_THEME } from "../../config/themes/theme.ts";
import { type Key, keyName } from "../../input/key.ts";
import type { Point, Size } from "../../layout/rect.ts";
import type { ModeInfo, Plugin, PluginEvent, PluginHost, PluginMouse } from "../../plugins/api/api.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { PageKey } from "./footer.ts";
import { contentColumns, drawFrame, type Frame, focusOf, type Page } from "./frame.ts";
import { Ink, type Tone } from "./ink.ts";
import { CANCEL_KEYS, renderPage } from "./page.ts";
import { prepareWindow } from "./window.ts";

/**
 * The base class of the managers. A subclass describes its page; this draws it and handles input, questions and
 * errors.
 */
export abstract class Manager implements Plugin {
  protected ink = new Ink(ZELLIJ_THEME, false);
  /** The width of the page's content, as last drawn. */
  protected columns = 80;
  protected mode: ModeInfo | undefined;
  private status: { text: string; tone: Tone } | undefined;
  private question: { text: string; yes: () => unknown } | undefined;
  private frame: Frame | undefined;
  private isReturning = false;

  /** `title` is for its pane's frame. */
  constructor(
    protected readonly host: PluginHost,
    title: string,
  ) {
    this.attempt(() => prepareWindow(host, title));
    host.subscribe("ClientUpdate", "Key", "Mouse", "PastedText");
  }

  /** It is asked afresh for each drawing and each key. */
  protected abstract page(): Page;

  /** Takes every event but keys, pastes and the mouse. */
  protected receive?(event: PluginEvent): void;

  /** The text of the field that is typed in has changed. */
  protected edited?(): void;

  /** Sees each key first. Returns true to keep it from the page. */
  protected capture?(key: Key): boolean;

  get cursor(): Point | undefined {
    return this.question ? undefined : this.frame?.cursor;
  }

  update(event: PluginEvent): boolean {
    if (event.type === "Mouse") return this.point(event.data);
    if (event.type === "ClientUpdate") {
      this.mode = event.data;
      this.ink = new Ink(event.data.theme, event.data.arrowFonts);
    }
    this.attempt(() => {
      if (event.type === "Key") this.press(event.data);
      else if (event.type === "PastedText") this.paste(event.data);
      else this.receive?.(event);
    });
    return true;
  }

  render(size: Size): string {
    this.columns = contentColumns(size.columns);
    const said = this.question ? { text: this.question.text, tone: "name" as const } : this.status;
    const status = said ? this.ink.wrap(said.text, this.columns, said.tone) : [];
    this.frame = drawFrame(this.ink, { ...this.page(), ...(this.question && { keys: this.answers() }) }, status, size);
    return renderPage(this.frame.lines, size);
  }

  /** Closes its pane, and ends. */
  protected leave(): unknown {
    return this.host.command("CloseSelf");
  }

  /**
   * Goes back to the pane that it was opened over, closes, and runs actions there. `callsFor` is given that pane, if it
   * is still there. Going back also puts the floating layer as it was: shown if that pane floats, else hidden.
   */
  protected async returnAndRun(callsFor: (paneId: string | undefined) => readonly ActionCall[]): Promise<void> {
    if (this.isReturning) return;
    this.isReturning = true;
    const { host } = this;
    try {
      host.command("RunActions", [{ name: "focus-last-pane" }]);
      const asked = host.command("GetFocusedPaneInfo");
      // Waiting when there is no need would let the next key arrive before the action has run.
      const { paneId } = asked instanceof Promise ? await asked : asked;
      const calls = callsFor(paneId === host.paneId ? undefined : paneId);
      host.command("RunActions", [{ name: "close-pane", args: { paneId: host.paneId } }, ...calls]);
    } finally {
      this.isReturning = false;
    }
  }

  /** Shows a line above the footer until the next key. */
  protected say(text: string, tone: Tone = "good"): void {
    this.status = { text, tone };
  }

  /** Asks a question that `y` or `n` answers. */
  protected confirm(text: string, yes: () => unknown): void {
    this.question = { text, yes };
  }

  /** Does something that may fail, now or later. A failure is shown, and the page is drawn when a promise settles. */
  protected attempt(work: () => unknown): void {
    const fail = (error: unknown): void => this.say(messageOf(error), "bad");
    try {
      const result = work();
      if (result instanceof Promise) void result.catch(fail).then(() => this.host.redraw());
    } catch (error) {
      fail(error);
    }
  }

  private answers(): PageKey[] {
    const answer = (run?: () => unknown) => (): unknown => {
      this.question = undefined;
      return run?.();
    };
    return [
      { keys: ["y", "Shift y"], label: "Yes", run: answer(this.question?.yes) },
      { keys: ["n", "Shift n", ...CANCEL_KEYS], label: "No", run: answer() },
    ];
  }

  private press(key: Key): void {
    this.status = undefined;
    if (!this.question && this.capture?.(key)) return;
    const name = keyName(key);
    const page = this.question ? { keys: this.answers() } : this.page();
    const bound = page.keys.find(({ keys }) => keys.includes(name));
    if (bound) {
      this.attempt(bound.run);
      return;
    }
    const field = focusOf(page);
    const before = field?.text;
    // An empty field has no use for Home and End, so the body may have them.
    if (before === "" && page.body?.press(name)) return;
    if (!field?.press(key)) page.body?.press(name);
    if (field?.text !== before) this.edited?.();
  }

  private paste(text: string): void {
    const field = this.question ? undefined : focusOf(this.page());
    if (!field) return;
    field.insert(text);
    this.edited?.();
  }

  private point({ action, x, y }: PluginMouse): boolean {
    if (!this.frame || !["click", "wheel-up", "wheel-down"].includes(action)) return false;
    const { body, keys }: Page = this.question ? { keys: [] } : this.page();
    if (action !== "click") {
      body?.move(action === "wheel-up" ? -1 : 1);
      return true;
    }
    const isChosen = body?.click?.(y - this.frame.bodyTop) === true;
    const pressed = isChosen ? keys.find((key) => key.keys.includes("Enter")) : this.frame.keyAt({ x, y });
    this.status = undefined;
    if (pressed) this.attempt(pressed.run);
    return true;
  }
}
