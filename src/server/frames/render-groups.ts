import { Rendering, type Viewer } from "./rendering.ts";
import type { ViewServices } from "./view.ts";

/** A watcher with this much queued drops out of a rendering that others share, until it has drained. */
const MAX_LAG_BYTES = 64 * 1024;
/** Joining two renderings costs their viewers a whole frame, so one that has just had one is left alone. */
const MERGE_PAUSE_MS = 1000;

/** All that one watcher's frames can differ from another's by. Undefined if it has a view of its own. */
type FrameKey = readonly unknown[] | undefined;

function keyOf({ client, abilities }: Viewer, { session }: ViewServices): FrameKey {
  const { size, mode, notice, config, mobile, watcherView } = client;
  // An adapter draws a terminal its own status line and messages, and hides more from a browser.
  const own = session.adapter && !client.isWeb ? client.id : undefined;
  return mobile || watcherView?.isByHand ? undefined : [size.columns, size.rows, mode, notice, abilities, config, own];
}

function isAlike(first: FrameKey, second: FrameKey): boolean {
  if (!first || !second) return false;
  return first.every((part, index) => part === second[index] || Bun.deepEquals(part, second[index]));
}

/** Puts watchers who would get the same bytes in one rendering. */
export class RenderGroups {
  private readonly members = new Map<Viewer, { rendering: Rendering; key: FrameKey }>();
  /** Watchers in no rendering. They need a whole frame, which they get once they have nothing queued. */
  private readonly unassigned = new Set<Viewer>();

  constructor(
    private readonly runtime: ViewServices,
    /** The renderings that are drawn, which this adds its own to. */
    private readonly renderings: Set<Rendering>,
  ) {}

  renderingOf(viewer: Viewer): Rendering | undefined {
    return this.members.get(viewer)?.rendering;
  }

  /** The watcher is new, or what its terminal shows is unknown. */
  regroup(viewer: Viewer): void {
    this.unassigned.add(viewer);
  }

  /** Call when a watcher's frames may have come to differ from those that it shares. */
  review(viewer: Viewer): void {
    const member = this.members.get(viewer);
    if (!member) return;
    const key = keyOf(viewer, this.runtime);
    // A view of its own is not shared, so its rendering can follow the terminal.
    if (!key && !member.key) member.rendering.setAbilities(viewer.abilities);
    // With the newest objects, the next comparison is by identity alone.
    else if (isAlike(key, member.key)) member.key = key;
    else this.regroup(viewer);
  }

  remove(viewer: Viewer): void {
    this.unassigned.delete(viewer);
    this.unassign(viewer);
  }

  /** Call between frames. */
  update(): void {
    if (this.unassigned.size === 0) return;
    for (const viewer of this.unassigned) this.unassign(viewer);
    for (const viewer of this.unassigned) if (viewer.output.queued === 0) this.assign(viewer);
  }

  /** Before a frame: drops viewers that lag too far, and merges in drained renderings with the same key. */
  prepare(rendering: Rendering, now: number): void {
    for (const viewer of rendering.viewers.filter(({ output }) => output.queued > MAX_LAG_BYTES)) {
      this.unassign(viewer);
      this.regroup(viewer);
    }
    const key = this.keyOfRendering(rendering);
    if (!key || now - rendering.restartedAt < MERGE_PAUSE_MS || !rendering.isDrained) return;
    for (const viewer of this.drainedMatches(key).flatMap((match) => (match === rendering ? [] : match.viewers))) {
      this.unassign(viewer);
      rendering.add(viewer);
      this.members.set(viewer, { rendering, key });
    }
  }

  /** Joins only a rendering that has drained: a lagging one would get a whole frame too, and fall further behind. */
  private assign(viewer: Viewer): void {
    const key = keyOf(viewer, this.runtime);
    const [shared] = this.drainedMatches(key);
    shared?.add(viewer);
    const rendering = shared ?? new Rendering(this.runtime, viewer);
    this.renderings.add(rendering);
    this.members.set(viewer, { rendering, key });
    this.unassigned.delete(viewer);
  }

  private unassign(viewer: Viewer): void {
    const rendering = this.renderingOf(viewer);
    if (!rendering) return;
    this.members.delete(viewer);
    rendering.remove(viewer);
    if (rendering.viewers.length === 0) this.renderings.delete(rendering);
  }

  private keyOfRendering({ viewers }: Rendering): FrameKey {
    return this.members.get(viewers[0]!)?.key;
  }

  private drainedMatches(key: FrameKey): Rendering[] {
    return [...this.renderings].filter((each) => isAlike(key, this.keyOfRendering(each)) && each.isDrained);
  }
}
