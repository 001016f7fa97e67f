import type { Graphics } from "./graphics.ts";
import type { Command } from "./kitty-command.ts";
import { ImageError } from "./picture.ts";
import { band, type Image, type Placement } from "./placement.ts";
import type { ImageStore } from "./store.ts";

/** The image that a command names: by its id, or the newest with its number. */
export function findImage(store: ImageStore, { id, number }: Pick<Command, "id" | "number">): Image | undefined {
  return number === 0 ? store.byId.get(id) : [...store.images].findLast((image) => image.number === number);
}

/** Removes placements. In capitals, the letter also frees the images that this leaves with none. */
export function deletePlacements(graphics: Graphics, command: Command): void {
  const { store } = graphics;
  const letter = (command.deletion || "a").toLowerCase();
  const affected = new Set(namedImages(store, letter, command));
  const isMeant = ({ id }: { id: number }): boolean =>
    letter === "r" || command.placementId === 0 || id === command.placementId;
  const placements = [...affected].flatMap((image) => [...image.placements].filter(isMeant));
  for (const image of affected) {
    const kept = image.virtual.filter((each) => !isMeant(each));
    store.setVirtual(image, kept);
  }
  for (const placement of placements.concat(placementsOnScreen(graphics, letter, command))) {
    affected.add(placement.image);
    store.remove(placement);
  }
  if (!/[A-Z]/.test(command.deletion)) return;
  for (const image of affected) if (image.placements.size + image.virtual.length === 0) store.drop(image);
}

function namedImages(store: ImageStore, letter: string, { id, number, x, y }: Command): Image[] {
  if (letter === "r") return [...store.byId.values()].filter((image) => image.id >= x && image.id <= y);
  if (letter !== "i" && letter !== "n") return [];
  const image = findImage(store, letter === "i" ? { id, number: 0 } : { id: 0, number });
  return image ? [image] : [];
}

function placementsOnScreen(graphics: Graphics, letter: string, { x, y, z }: Command): Placement[] {
  const { screenTop, state } = graphics;
  const screen = band(screenTop, screenTop + state.rows);
  const cell = { row: screenTop + y - 1, column: x - 1, rows: 1, columns: 1 };
  const inBox = (box: typeof screen): Placement[] => graphics.touching(box).filter(({ shown }) => !shown);
  switch (letter) {
    case "a":
      return inBox(screen);
    case "c":
      return inBox({ ...cell, row: screenTop + state.cursor.row, column: state.cursor.column });
    case "p":
      return inBox(cell);
    case "q":
      return inBox(cell).filter((placement) => placement.z === z);
    case "x":
      return inBox({ ...screen, column: cell.column, columns: 1 });
    case "y":
      return inBox(band(cell.row, cell.row + 1));
    case "z":
      return inBox(screen).filter((placement) => placement.z === z);
    case "i":
    case "n":
    case "r":
    case "f": // The frames of an animation, of which there are none.
      return [];
    default:
      throw new ImageError("EINVAL:unknown way to delete");
  }
}
