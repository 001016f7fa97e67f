// Drags, flicks, pinches and long presses on the terminal. A tap is left to the browser, which makes it a click.

import { clamp } from "../../../vt/limits.ts";
import type { Page } from "../contract.ts";
import type { Device } from "./device.ts";

/** A finger that moves less than this is tapping. */
const SLOP_PIXELS = 8;
const LONG_PRESS_MS = 500;
/** Fingers whose distance changes by less than this share are dragging, not pinching. */
const PINCH_THRESHOLD = 0.15;
/** The session scrolls this far for each notch of the wheel. */
const ROWS_PER_NOTCH = 3;
const [WHEEL_UP, WHEEL_DOWN] = [64, 65];
/** A flick's speed is taken over its last moments, and falls to 1/e in each `GLIDE_MS`. */
const FLICK_MS = 100;
const GLIDE_MS = 325;
const [MIN_PIXELS_PER_MS, MAX_PIXELS_PER_MS] = [0.1, 6];

type Point = { x: number; y: number };
type Sample = Point & { time: number };
type Motion = "undecided" | "scroll" | "pan" | "pinch";

export class TouchGestures {
  readonly #fingers = new Map<number, Point>();
  #motion: Motion = "undecided";
  #start = { x: 0, y: 0, spread: 0, fontSize: 0 };
  /** Where the middle of the fingers has been lately. */
  #trail: Sample[] = [];
  /** Pixels of movement that do not yet make a whole cell or notch. */
  #owed: Point = { x: 0, y: 0 };
  #glide: number | undefined;
  #longPress: number | undefined;
  #wasHeld = false;

  constructor(
    private readonly page: Page,
    private readonly device: Device,
    private readonly held: (press: PointerEvent) => void,
  ) {
    const { screen } = page.slots;
    screen.classList.add("phone-touch");
    screen.addEventListener("pointerdown", (event) => this.#press(event));
    screen.addEventListener("pointermove", (event) => this.#move(event));
    screen.addEventListener("pointerup", (event) => this.#release(event));
    screen.addEventListener("pointercancel", (event) => this.#release(event));
    // A long press is neither a click nor a call for the browser's menu.
    screen.addEventListener("touchend", (event) => this.#wasHeld && event.cancelable && event.preventDefault());
    const refuseMenu = (event: Event): void => {
      if (this.#fingers.size === 0 && !this.#wasHeld) return;
      event.preventDefault();
      event.stopPropagation();
    };
    screen.addEventListener("contextmenu", refuseMenu, true);
  }

  /** Returns whether anything was still gliding. */
  stop(): boolean {
    if (this.#glide === undefined) return false;
    cancelAnimationFrame(this.#glide);
    this.#glide = undefined;
    return true;
  }

  #press(event: PointerEvent): void {
    clearTimeout(this.#longPress);
    this.#wasHeld = false;
    if (event.pointerType !== "touch") return;
    if (event.isPrimary) this.#longPress = setTimeout(() => this.#hold(event), LONG_PRESS_MS);
    // The touch that stops a glide is no click.
    if (this.stop()) event.preventDefault();
    if (event.isPrimary) this.#fingers.clear();
    this.#fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const { x, y, spread } = this.#grip();
    this.#motion = "undecided";
    this.#start = { x, y, spread, fontSize: this.device.fontSize };
    this.#trail = [{ x, y, time: event.timeStamp }];
    this.#owed = { x: 0, y: 0 };
  }

  #hold(press: PointerEvent): void {
    if (this.#motion !== "undecided" || this.#fingers.size !== 1) return;
    this.#fingers.clear();
    this.#wasHeld = true;
    this.held(press);
  }

  #move(event: PointerEvent): void {
    if (!this.#fingers.has(event.pointerId)) return;
    this.#fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const { x, y, spread } = this.#grip();
    const scale = this.#start.spread > 0 ? spread / this.#start.spread : 1;
    if (Math.abs(scale - 1) > PINCH_THRESHOLD) this.#motion = "pinch";
    if (this.#motion === "undecided") this.#motion = this.#judge(x - this.#start.x, y - this.#start.y);
    if (this.#motion === "undecided") return;
    this.page.slots.screen.setPointerCapture(event.pointerId);
    const last = this.#trail.at(-1)!;
    this.#trail = [...this.#lately(event.timeStamp), { x, y, time: event.timeStamp }];
    if (this.#motion === "pinch") this.device.setFontSize(this.#start.fontSize * scale);
    else this.#drag(x - last.x, y - last.y);
  }

  #release(event: PointerEvent): void {
    if (!this.#fingers.has(event.pointerId)) return;
    // A finger that stays behind does not begin a drag of its own.
    this.#fingers.clear();
    const trail = this.#lately(event.timeStamp);
    const [first, last] = [trail[0], trail.at(-1)];
    if (event.type !== "pointerup" || this.#motion === "pinch" || !first || !last || first.time === last.time) return;
    const speed = (axis: keyof Point): number =>
      clamp((last[axis] - first[axis]) / (last.time - first.time), -MAX_PIXELS_PER_MS, MAX_PIXELS_PER_MS);
    this.#glideOn({ x: speed("x"), y: speed("y") }, performance.now());
  }

  /** The middle of the first two fingers, and their distance. */
  #grip(): Point & { spread: number } {
    const fingers = [...this.#fingers.values()];
    const [one, other] = [fingers[0]!, fingers[1] ?? fingers[0]!];
    return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, spread: Math.hypot(one.x - other.x, one.y - other.y) };
  }

  #lately(now: number): Sample[] {
    return this.#trail.filter(({ time }) => now - time <= FLICK_MS);
  }

  #judge(across: number, down: number): Motion {
    if (Math.hypot(across, down) < SLOP_PIXELS) return "undecided";
    const isScroll = this.#fingers.size === 1 && Math.abs(down) >= Math.abs(across) && !this.page.isReadOnly;
    return isScroll ? "scroll" : "pan";
  }

  #glideOn(speed: Point, since: number): void {
    this.#glide = undefined;
    if (Math.hypot(speed.x, speed.y) < MIN_PIXELS_PER_MS) return;
    this.#glide = requestAnimationFrame(() => {
      const now = performance.now();
      const left = Math.exp((since - now) / GLIDE_MS);
      this.#drag(speed.x * GLIDE_MS * (1 - left), speed.y * GLIDE_MS * (1 - left));
      this.#glideOn({ x: speed.x * left, y: speed.y * left }, now);
    });
  }

  /** The text follows the finger, so the view goes the other way. */
  #drag(across: number, down: number): void {
    const { terminal } = this.page;
    const box = terminal.element!.querySelector(".xterm-screen")!.getBoundingClientRect();
    if (box.width === 0) return;
    const [width, height] = [box.width / terminal.cols, box.height / terminal.rows];
    if (this.#motion === "pan") {
      const [columns, rows] = [this.#steps("x", -across, width), this.#steps("y", -down, height)];
      if (columns !== 0 || rows !== 0) this.page.sendControl({ type: "Pan", columns, rows });
      return;
    }
    const notches = this.#steps("y", -down, height * ROWS_PER_NOTCH);
    const column = clamp(Math.ceil((this.#start.x - box.left) / width), 1, terminal.cols);
    const row = clamp(Math.ceil((this.#start.y - box.top) / height), 1, terminal.rows);
    const report = `\x1b[<${notches < 0 ? WHEEL_UP : WHEEL_DOWN};${column};${row}M`;
    if (notches !== 0) this.page.sendInput(report.repeat(Math.abs(notches)));
  }

  #steps(axis: keyof Point, pixels: number, stepPixels: number): number {
    const steps = Math.trunc((this.#owed[axis] + pixels) / stepPixels);
    this.#owed[axis] += pixels - steps * stepPixels;
    return steps;
  }
}
