import type { InputModes } from "../../input/modes.ts";
import type { TtyAbilities } from "../../render/abilities.ts";
import { Renderer } from "../../render/renderer.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import type { Client } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { PaneContent, Scene } from "../../session/view/scene.ts";
import { frameDue, hasPaused } from "./pacing.ts";
import type { ViewServices } from "./view.ts";
import { followOutput, sceneFor } from "./view.ts";

export const NEVER = Number.POSITIVE_INFINITY;
/** Each viewer after the first spaces the frames by this much, since whatever relays them needs time too. */
const VIEWER_MS = 2;

export interface Output {
  readonly queued: number;
  write(bytes: Uint8Array): void;
  /** Called with each frame, with the input modes of the pane that gets the keys. */
  followKeyboard(modes: InputModes | undefined): void;
}

export interface Viewer {
  readonly client: Client;
  readonly output: Output;
  readonly abilities: TtyAbilities;
}

/**
 * One series of frames, and the viewers who get all of it: a client, or watchers who would each get the same bytes.
 * No frame is made while they all have something queued, so a slow client skips frames and holds at most one.
 */
export class Rendering {
  /** The scene is built for the first. */
  readonly viewers: Viewer[] = [];
  /** When the last whole frame was asked for. */
  restartedAt = 0;
  /** Since this was last cleared, the session or the focused pane has done what may be the answer to a key. */
  hasAnswer = false;
  private renderer: Renderer;
  /** Undefined when the session has changed since it was built. */
  private scene: Scene | undefined;
  private visible = new Set<PaneContent | undefined>();
  private marked = new Set<PaneContent | undefined>();
  private focused: PaneScreen | undefined;
  private need: "nothing" | "paced" | "now" = "now";
  private frame: Uint8Array = new Uint8Array();
  /** Those who have yet to be sent `frame`. */
  private readonly undelivered: Viewer[] = [];
  /** Sequences that undo the last frames' cursor colour and pictures. They go ahead of the next frame. */
  private teardown = "";
  /** A pane other than the focused one has printed since the last frame that had everything. */
  private hasOtherOutput = false;
  /** The time and the size of that frame. */
  private drawnAt = 0;
  private drawnBytes = 0;
  /** That frame was neither urgent nor drawn in a pause. */
  private isContinuous = false;
  private printedAt = 0;
  private printedThisTurn = false;

  constructor(
    private readonly runtime: ViewServices,
    first: Viewer,
  ) {
    this.renderer = new Renderer(first.abilities);
    this.viewers.push(first);
  }

  get isDelivering(): boolean {
    return this.undelivered.length > 0;
  }

  /** Every viewer has taken all that it was sent. */
  get isDrained(): boolean {
    return !this.isDelivering && this.viewers.every(({ output }) => output.queued === 0);
  }

  add(viewer: Viewer): void {
    this.viewers.push(viewer);
    this.restart();
  }

  /** Also removes the pictures and the cursor colour from the viewer's terminal. */
  remove(viewer: Viewer): void {
    if (this.undelivered.includes(viewer)) this.send(this.undelivered.splice(this.undelivered.indexOf(viewer), 1)[0]!);
    this.viewers.splice(this.viewers.indexOf(viewer), 1);
    this.restart();
    if (this.teardown !== "") viewer.output.write(Buffer.from(this.teardown));
  }

  /** A renderer knows what its terminal shows, so it goes along when that terminal changes session. */
  swapRenderers(other: Rendering): void {
    [this.renderer, other.renderer] = [other.renderer, this.renderer];
  }

  setAbilities(abilities: TtyAbilities): void {
    this.renderer.setAbilities(abilities);
  }

  invalidate(urgent: boolean): void {
    this.scene = undefined;
    this.hasAnswer ||= urgent;
    this.request(urgent);
  }

  printed(content: PaneScreen, urgent: boolean): void {
    if (!this.visible.has(content)) return;
    if (content.isAnnotated || this.marked.has(content)) this.scene = undefined;
    if (content === this.focused) this.hasAnswer = true;
    else this.hasOtherOutput = true;
    this.request(urgent);
  }

  repaint(): void {
    this.renderer.invalidate();
    this.invalidate(true);
  }

  request(urgent: boolean): void {
    this.printedThisTurn = true;
    if (this.need !== "now") this.need = urgent ? "now" : "paced";
  }

  /** When there is next something to draw or to deliver. Ask after every turn, since that dates the turn's output. */
  dueAt(now: number): number {
    if (this.printedThisTurn) this.printedAt = now;
    this.printedThisTurn = false;
    if (this.isDelivering) return now;
    if (this.need === "nothing" || this.viewers.every(isBusy)) return NEVER;
    const due = this.need === "now" ? now : frameDue(this.drawnAt, this.drawnBytes, this.printedAt, this.isContinuous);
    return Math.max(due, this.drawnAt + (this.viewers.length - 1) * VIEWER_MS);
  }

  /** Makes the next frame, which `deliver` then sends. An echo goes alone, ahead of what other panes have printed. */
  draw(now: number, isEcho: boolean = false): void {
    const { renderer, teardown } = this;
    const alone = isEcho && this.hasOtherOutput && this.scene ? this.focused : undefined;
    if (!alone) this.isContinuous = this.need === "paced" && !hasPaused(this.printedAt, now);
    this.need = alone ? "paced" : "nothing";
    const frame = renderer.draw(this.scene ?? this.rebuildScene(), alone);
    if (!alone) {
      this.hasOtherOutput = false;
      this.drawnAt = now;
      this.drawnBytes = frame.length;
    }
    this.frame = teardown === "" ? frame : Buffer.concat([Buffer.from(teardown), frame]);
    this.teardown = "";
    this.undelivered.push(...this.viewers);
    // Each frame does only a little of the work on a picture, so the next follows at once.
    if (renderer.isBehind) this.need = "now";
  }

  /** Sends the frame to one viewer. */
  deliver(): void {
    this.send(this.undelivered.pop()!);
  }

  private send({ output }: Viewer): void {
    if (this.frame.length > 0) output.write(this.frame);
    output.followKeyboard(this.focused?.terminal.input);
  }

  /** The next frame takes back the cursor's colour and the pictures, and is whole, so any terminal can start there. */
  private restart(): void {
    this.teardown += this.renderer.teardown();
    this.restartedAt = performance.now();
    this.repaint();
  }

  private rebuildScene(): Scene {
    const { session } = this.runtime;
    const { client } = this.viewers[0]!;
    followOutput(session, client);
    const scene = sceneFor(this.runtime, client);
    this.scene = scene;
    const pane = client.watching ? undefined : focusedPane(session, client);
    this.focused = pane && session.paneRuntime.screenOf(pane);
    this.visible = new Set(scene.panes.map((pane) => pane.content));
    this.marked = new Set(scene.panes.filter((pane) => pane.isMarked).map((pane) => pane.content));
    return scene;
  }
}

function isBusy({ output }: Viewer): boolean {
  return output.queued > 0;
}
