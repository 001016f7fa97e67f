import { Terminal as Xterm } from "@xterm/headless";
import { ZELLIJ_THEME } from "../../src/config/themes/theme.ts";
import { Renderer } from "../../src/render/renderer.ts";
import { decorate } from "../../src/session/geometry/decoration.ts";
import { Terminal } from "../../src/vt/terminal.ts";

export const CAPABLE_HOST = { colors: "rgb", synchronizedOutput: true, styledUnderlines: true, hyperlinks: true };

export const rect = (x, y, columns, rows) => ({ x, y, columns, rows });

export function terminalOf({ columns, rows }, text = "") {
  const callbacks = new Proxy({}, { get: () => () => undefined });
  const terminal = new Terminal({
    columns: Math.max(1, columns),
    rows: Math.max(1, rows),
    historyLimit: 100,
    callbacks,
  });
  terminal.writeText(text);
  return terminal;
}

/** A pane placed as the session would place it, showing `text`. */
export function paneAt(area, { viewport = area, style = "none", text = "", placement = {}, ...rest } = {}) {
  const floating = rest.floating ?? false;
  const decorated = decorate({
    rect: area,
    viewport,
    style,
    floating,
    borderless: false,
    alone: false,
    listed: false,
    ...placement,
  });
  const content = rest.content ?? { terminal: terminalOf(decorated.inner, text), scrolledTo: undefined, frozen: false };
  return { rect: area, ...decorated, content, title: "", emphasis: "none", floating, ...rest };
}

export function sceneOf({ columns, rows }, panes, rest = {}) {
  return { size: { columns, rows }, panes, theme: ZELLIJ_THEME, roundedCorners: false, title: "", ...rest };
}

/** A renderer, and an independent terminal that is sent what it draws. */
export class Client {
  constructor(abilities = {}) {
    this.renderer = new Renderer({ ...CAPABLE_HOST, ...abilities });
    this.host = new Xterm({ allowProposedApi: true, logLevel: "off" });
    this.host.onTitleChange((title) => {
      this.title = title;
    });
    this.host.write("\x1b[?1049h\x1b[?7l");
  }

  /** Returns the bytes that were sent, as text. */
  async draw(scene) {
    const sent = new TextDecoder("utf-8", { fatal: true }).decode(this.renderer.draw(scene));
    const { columns, rows } = scene.size;
    this.host.resize(columns, rows);
    await new Promise((resolve) => this.host.write(sent, resolve));
    this.size = scene.size;
    return sent;
  }

  get lines() {
    const { columns, rows } = this.size;
    return Array.from({ length: rows }, (_, y) =>
      this.host.buffer.active.getLine(y).translateToString(false, 0, columns),
    );
  }

  cell(x, y) {
    return this.host.buffer.active.getLine(y).getCell(x);
  }

  /** Undefined while it is hidden. */
  get cursor() {
    const { cursorX: x, cursorY: y } = this.host.buffer.active;
    return this.host._core.coreService.isCursorHidden ? undefined : { x, y };
  }
}

export async function clientShowing(scene, abilities) {
  const client = new Client(abilities);
  await client.draw(scene);
  return client;
}

export async function screenOf(size, panes, rest) {
  return (await clientShowing(sceneOf(size, panes, rest))).lines;
}
