// The geometry of tiled panes, as the layers above use it.
export { amongBars, placeAutomatically, split, stackOnto, stackTogether } from "./add.ts";
export { arrangeAs, equalise, mainAxis } from "./arrangements.ts";
export { lengthRange, refuseLength, setLength, splitExactly } from "./exact.ts";
export { tilingFrom } from "./from-template.ts";
export { neighbours, type Placement, place, readingOrder } from "./place.ts";
export { remove } from "./remove.ts";
export { type Change, moveEdge, resize, resizeBy, stackedResize, stackedShrink } from "./resize.ts";
export { ARRANGEMENTS, type ArrangementName } from "./template.ts";
export { type Area, expand, isRefusal, paneIds, type Refusal, replace, swap, type Tiling } from "./tiling.ts";
export { templateOf } from "./to-template.ts";
