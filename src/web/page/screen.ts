import { FitAddon } from "@xterm/addon-fit";
import { ImageAddon } from "@xterm/addon-image";
import { WebglAddon } from "@xterm/addon-webgl";
import { type ITerminalOptions, Terminal } from "@xterm/xterm";
import { MAX_WEB_CELLS, type PageConfig } from "../../protocol/web.ts";
import { useClipboard } from "./clipboard.ts";
import type { Darkness } from "./color-scheme.ts";
import { element } from "./dom.ts";
import { useKittyKeyboard } from "./keyboard.ts";
import { Listeners } from "./listeners.ts";
import { completeTheme } from "./palettes.ts";
import { useSessionWidths } from "./widths.ts";

const FONT_SIZE = 14;
const [ANY_CONTRAST, READABLE_CONTRAST] = [1, 3];
const MAX_PICTURE_MEGABYTES = 64;
/** It has only the arrows of the bars, which the GPU renderer draws by itself. */
const ARROW_FONT = "girih arrows";
const FALLBACK_FONTS = 'Menlo, Consolas, "DejaVu Sans Mono", monospace';
/** Ends a sequence that the last connection left half written, and resets the terminal. */
const RESET = "\x18\x1bc";

export type Measures = { rows: number; cols: number; width: number; height: number };

/** The terminal, kept as large as its element allows and looking as the configuration says. */
export class Screen {
  readonly element = element("div", { className: "screen" });
  readonly terminal = new Terminal({ allowProposedApi: true, scrollback: 0, rightClickSelectsWord: false });
  readonly resizes = new Listeners<Measures>();
  private readonly fit = new FitAddon();
  private readonly pictures = new ImageAddon({ iipSupport: false, storageLimit: MAX_PICTURE_MEGABYTES });
  private config: PageConfig | undefined;
  private chosenFontSize: number | undefined;
  private reported = "";

  constructor(private readonly darkness: Darkness) {
    const { terminal } = this;
    terminal.loadAddon(this.fit);
    terminal.loadAddon(this.pictures);
    useSessionWidths(terminal);
    useKittyKeyboard(terminal);
    useClipboard(terminal, this.element);
    darkness.changes.add(() => this.restyle());
    new ResizeObserver(() => this.refit()).observe(this.element);
    this.element.addEventListener("contextmenu", (event) => {
      const isTouch = (event as PointerEvent).pointerType === "touch";
      if (terminal.modes.mouseTrackingMode !== "none" && !event.shiftKey && !isTouch) event.preventDefault();
    });
  }

  /** Call once the element is in sight, or the cells cannot be measured. */
  open(): void {
    if (this.terminal.element) return;
    this.terminal.open(this.element);
    try {
      const renderer = new WebglAddon();
      renderer.onContextLoss(() => {
        renderer.dispose();
        this.refit();
      });
      this.terminal.loadAddon(renderer);
    } catch {
      // Without WebGL, xterm.js goes on drawing with elements.
    }
    this.restyle();
  }

  /** It takes its turn behind what has been written. */
  clear(): void {
    this.terminal.write(RESET);
  }

  configure(config: PageConfig): void {
    this.config = config;
    this.restyle();
  }

  setFontSize(size: number): void {
    this.chosenFontSize = size;
    this.restyle();
  }

  /** The width and height are those of all the cells, in the pixels that pictures are drawn in. */
  get measures(): Measures {
    const { rows, cols } = this.terminal;
    const cells = this.element.querySelector<HTMLElement>(".xterm-screen");
    return { rows, cols, width: cells?.offsetWidth ?? 0, height: cells?.offsetHeight ?? 0 };
  }

  private refit(): void {
    const room = this.element.clientHeight > 0 && this.fit.proposeDimensions();
    if (!room) return;
    this.terminal.resize(Math.min(room.cols, MAX_WEB_CELLS), Math.min(room.rows, MAX_WEB_CELLS));
    const { measures } = this;
    if (JSON.stringify(measures) === this.reported) return;
    this.reported = JSON.stringify(measures);
    this.resizes.tell(measures);
  }

  private restyle(): void {
    const { config } = this;
    const { isDark } = this.darkness;
    const theme = completeTheme(config?.theme ?? {}, isDark);
    this.terminal.options = {
      theme,
      // Many programs' colours are meant for black, and cannot be read on white.
      minimumContrastRatio: isDark || config?.theme.background ? ANY_CONTRAST : READABLE_CONTRAST,
      fontFamily: [`"${ARROW_FONT}"`, ...familiesOf(config?.font ?? ""), FALLBACK_FONTS].join(", "),
      fontSize: this.chosenFontSize ?? config?.font_size ?? FONT_SIZE,
      cursorBlink: config?.cursor_blink ?? false,
      cursorStyle: (config?.cursor_style ?? "block") as ITerminalOptions["cursorStyle"],
      cursorInactiveStyle: (config?.cursor_inactive_style ?? "outline") as ITerminalOptions["cursorInactiveStyle"],
      macOptionIsMeta: config?.mac_option_is_meta ?? true,
    };
    document.documentElement.style.setProperty("--terminal-background", theme.background!);
    document.querySelector('meta[name="theme-color"]')?.setAttribute("content", theme.background!);
    this.refit();
  }
}

/** A name such as `3270 Nerd Font` is valid only in quotes, and `monospace` only without. */
function familiesOf(font: string): string[] {
  const names = font.split(",").map((name) => name.replace(/[^\p{L}\p{N} ._+-]/gu, "").trim());
  return names.filter(Boolean).map((name) => (/^[a-z-]+$/i.test(name) ? name : `"${name}"`));
}

/** Text is measured once, so the font must be there before any is drawn. */
export async function loadArrowFont(): Promise<void> {
  await Promise.allSettled([document.fonts.load(`1em "${ARROW_FONT}"`, "\ue0b0")]);
}
