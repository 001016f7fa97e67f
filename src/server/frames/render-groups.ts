import { Rendering, type Viewer } from "./rendering.ts";
import type { ViewServices } from "./view.ts";

/** A watcher with this much queued drops out of a rendering that others share, until it has drained. */
const MAX_LAG_BYTES = 64 * 1024;
/** Joining two renderings costs their viewers a whole frame, so one that has just had one is left alone. */
const MERGE_PAUSE_MS = 1000;

/** All that one watcher's frames can differ from another's by. Undefined if it has a view of its own. */
type Look = readonly unknown[] | undefined;

function lookOf({ client, abilities }: Viewer): Look {
  const { size, mode, notice, config, mobile } = client;
  return mobile ? undefined : [size.columns, size.rows, mode, notice, abilities, config];
}

function isAlike(first: Look, second: Look): boolean {
  if (!first || !second) return false;
  return first.every((part, index) => part === second[index] || Bun.deepEquals(part, second[index]));
}

/** Puts watchers who would get the same bytes in one rendering. */
export class RenderGroups {
  private readonly seats = new Map<Viewer, { rendering: Rendering; look: Look }>();
  /** Those who need a whole frame, which they get once they have nothing queued. */
  private readonly standing = new Set<Viewer>();

  constructor(
    private readonly runtime: ViewServices,
    /** The renderings that are drawn, which this adds its own to. */
    private readonly renderings: Set<Rendering>,
  ) {}

  renderingOf(viewer: Viewer): Rendering | undefined {
    return this.seats.get(viewer)?.rendering;
  }

  /** The watcher is new, or what its terminal shows is unknown. */
  reseat(viewer: Viewer): void {
    this.standing.add(viewer);
  }

  /** Call when a watcher's frames may have come to differ from those that it shares. */
  review(viewer: Viewer): void {
    const seat = this.seats.get(viewer);
    if (!seat) return;
    const look = lookOf(viewer);
    // A view of its own is not shared, so its rendering can follow the terminal.
    if (!look && !seat.look) seat.rendering.setAbilities(viewer.abilities);
    // With the newest objects, the next comparison is by identity alone.
    else if (isAlike(look, seat.look)) seat.look = look;
    else this.reseat(viewer);
  }

  remove(viewer: Viewer): void {
    this.standing.delete(viewer);
    this.unseat(viewer);
  }

  /** Call between frames. */
  update(): void {
    if (this.standing.size === 0) return;
    for (const viewer of this.standing) this.unseat(viewer);
    for (const viewer of this.standing) if (viewer.output.queued === 0) this.seat(viewer);
  }

  /** Before a frame: those who lag too far drop out, and those who were seated apart and are keeping up come in. */
  prepare(rendering: Rendering, now: number): void {
    for (const viewer of rendering.viewers.filter(({ output }) => output.queued > MAX_LAG_BYTES)) {
      this.unseat(viewer);
      this.reseat(viewer);
    }
    const look = this.lookOfRendering(rendering);
    if (!look || now - rendering.restartedAt < MERGE_PAUSE_MS || !rendering.isDrained) return;
    for (const viewer of this.drainedTwins(look).flatMap((twin) => (twin === rendering ? [] : twin.viewers))) {
      this.unseat(viewer);
      rendering.add(viewer);
      this.seats.set(viewer, { rendering, look });
    }
  }

  /** Joining viewers who are behind would send them a whole frame too, and they might take turns at dropping out. */
  private seat(viewer: Viewer): void {
    const look = lookOf(viewer);
    const [shared] = this.drainedTwins(look);
    shared?.add(viewer);
    const rendering = shared ?? new Rendering(this.runtime, viewer);
    this.renderings.add(rendering);
    this.seats.set(viewer, { rendering, look });
    this.standing.delete(viewer);
  }

  private unseat(viewer: Viewer): void {
    const rendering = this.renderingOf(viewer);
    if (!rendering) return;
    this.seats.delete(viewer);
    rendering.remove(viewer);
    if (rendering.viewers.length === 0) this.renderings.delete(rendering);
  }

  private lookOfRendering({ viewers }: Rendering): Look {
    return this.seats.get(viewers[0]!)?.look;
  }

  private drainedTwins(look: Look): Rendering[] {
    return [...this.renderings].filter((each) => isAlike(look, this.lookOfRendering(each)) && each.isDrained);
  }
}
