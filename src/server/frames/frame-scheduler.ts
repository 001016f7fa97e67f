import type { Loop, Timer } from "../../os/loop/loop.ts";
import { SpareTime } from "./pacing.ts";
import { RenderGroups } from "./render-groups.ts";
import { NEVER, Rendering, type Viewer } from "./rendering.ts";
import type { ViewServices } from "./view.ts";

/** A client counts as typing for this long after its last input. The one that typed last always does. */
const TYPING_MS = 1000;

/** A client that can type. */
interface Interactive {
  viewer: Viewer;
  rendering: Rendering;
  /** The client's `activeAt` when it was last looked at, and the time at which that was new. */
  activeAt: number;
  typedAt: number;
}

export interface FrameServices extends ViewServices {
  readonly loop: Loop;
}

/**
 * Decides who is drawn when. Those who are typing are drawn as soon as a frame is due. Watchers and the other clients
 * take turns in the spare time, so their frame rate falls as they multiply, and a key's echo does not wait for them.
 */
export class FrameScheduler {
  readonly groups: RenderGroups;
  private readonly interactive: Interactive[] = [];
  /** Those drawn in spare time. The one that has waited longest is first. */
  private readonly waiting = new Set<Rendering>();
  private readonly spare = new SpareTime();
  /** It only has to wake the loop, which calls `update` after every turn. */
  private readonly wake: Timer;

  constructor(private readonly runtime: FrameServices) {
    this.groups = new RenderGroups(runtime, this.waiting);
    this.wake = runtime.loop.timer(() => {});
  }

  /** Returns the viewer's own rendering, unless it is a watcher: `groups` knows which one that has at the moment. */
  add(viewer: Viewer): Rendering | undefined {
    if (viewer.client.watching) {
      this.groups.regroup(viewer);
      return undefined;
    }
    const rendering = new Rendering(this.runtime, viewer);
    this.interactive.push({ viewer, rendering, activeAt: -1, typedAt: 0 });
    return rendering;
  }

  remove(viewer: Viewer): void {
    this.groups.remove(viewer);
    const index = this.interactive.findIndex((entry) => entry.viewer === viewer);
    if (index < 0) return;
    const { rendering } = this.interactive.splice(index, 1)[0]!;
    this.waiting.delete(rendering);
    rendering.remove(viewer);
  }

  /** Draws those whose time has come. */
  update(): void {
    const typistsDue = this.drawTypists();
    // The loop calls again when the echo no longer has priority.
    if (this.runtime.loop.echoPriority.isOn) return;
    this.groups.update();
    const due = this.waiting.size > 0 ? Math.min(typistsDue, this.drawOthers()) : typistsDue;
    if (due === NEVER) this.wake.cancel();
    else this.wake.setAt(due);
  }

  /** Returns when one is next due. */
  private drawTypists(): number {
    const now = performance.now();
    const { echoPriority } = this.runtime.loop;
    let latest = 0;
    for (const { viewer } of this.interactive) latest = Math.max(latest, viewer.client.activeAt);
    let next = NEVER;
    for (const entry of this.interactive) {
      const { viewer, rendering } = entry;
      if (entry.activeAt !== viewer.client.activeAt) {
        entry.activeAt = viewer.client.activeAt;
        entry.typedAt = now;
      }
      const isAnswered = rendering.hasAnswer;
      rendering.hasAnswer = false;
      if (entry.activeAt !== latest && now - entry.typedAt >= TYPING_MS) {
        this.waiting.add(rendering);
        continue;
      }
      if (echoPriority.isOn && !isAnswered) continue;
      this.waiting.delete(rendering);
      if (rendering.dueAt(now) <= now) {
        if (!rendering.isDelivering) rendering.draw(now, echoPriority.isOn);
        rendering.deliver();
      }
      if (echoPriority.isOn && entry.activeAt === latest) echoPriority.answered(performance.now());
      next = Math.min(next, rendering.dueAt(now));
    }
    return next;
  }

  /** Returns when one is next due. */
  private drawOthers(): number {
    const start = performance.now();
    const due = this.nextDue(start);
    const { opensAt } = this.spare;
    if (due > start || opensAt > start) return Math.max(due, opensAt);
    let now = start;
    for (const rendering of [...this.waiting]) {
      if (rendering.viewers.length === 0 || rendering.dueAt(now) > now) continue;
      now = this.serve(rendering, start, now);
      if (this.spare.isTurnOver(start, now)) break;
    }
    this.spare.spend(start, now);
    return Math.max(this.nextDue(now), this.spare.opensAt);
  }

  /** A rendering keeps its place until all its viewers have the frame. Returns the time at which it stopped. */
  private serve(rendering: Rendering, start: number, from: number): number {
    if (!rendering.isDelivering) {
      this.groups.prepare(rendering, from);
      rendering.draw(from);
    }
    let now: number;
    do {
      rendering.deliver();
      now = performance.now();
    } while (rendering.isDelivering && !this.spare.isTurnOver(start, now));
    if (!rendering.isDelivering && this.waiting.delete(rendering)) this.waiting.add(rendering);
    return now;
  }

  private nextDue(now: number): number {
    let due = NEVER;
    for (const rendering of this.waiting) due = Math.min(due, rendering.dueAt(now));
    return due;
  }
}
