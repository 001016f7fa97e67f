import type { TtyImages } from "../abilities.ts";
import type { Layer } from "../compositor.ts";
import { KittyOverlay } from "./kitty-overlay.ts";
import type { Overlay } from "./overlay.ts";
import { SixelOverlay } from "./sixel-overlay.ts";

export function createOverlay(host: TtyImages, layers: () => readonly Layer[]): Overlay {
  return host.protocol === "kitty" ? new KittyOverlay(host, layers) : new SixelOverlay(host, layers);
}
