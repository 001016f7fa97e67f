import type { TerminalState } from "../screen/state.ts";
import type { Steps } from "../work.ts";
import { type Graphics, graphicsOf } from "./graphics.ts";
import { type Command, parseCommand } from "./kitty-command.ts";
import { deletePlacements, findImage } from "./kitty-delete.ts";
import { put } from "./kitty-put.ts";
import { Transfer } from "./kitty-transfer.ts";
import { drop, ImageError } from "./picture.ts";
import type { Picture } from "./view.ts";

const HIDES_OK = 1;
const HIDES_ERRORS = 2;
/** The ids given to numbered images count down from here, far from those that programs choose. */
const LAST_ID = 2 ** 31 - 1;

/** Obeys `APC G keys ; payload ST`. `text` is what follows the G. */
export function* kittyGraphics(state: TerminalState, text: string): Steps {
  const graphics = graphicsOf(state);
  const end = text.indexOf(";");
  const chunk = parseCommand(end < 0 ? text : text.slice(0, end));
  if (graphics.transfer && !continues(graphics.transfer.command, chunk)) graphics.endTransfer();
  const transfer = graphics.transfer ?? new Transfer(chunk, graphics.store.budget, state.callbacks);
  const { command } = transfer;
  command.quiet = chunk.quiet || command.quiet;
  graphics.transfer = transfer;
  // Only data in the stream comes in chunks, but some programs set the key for a file too.
  const isLast = !chunk.more || !transfer.isInStream;
  yield* transfer.append(end < 0 ? "" : text.slice(end + 1), isLast);
  if (!isLast) return;

  try {
    // To a program that asks, silence means that it should draw with text instead.
    if (command.action === "q" && state.callbacks.showsImages?.() === false) return;
    yield* obey(graphics, transfer);
    if (command.quiet < HIDES_OK && command.action !== "d") reply(state, command, "OK");
  } catch (error) {
    if (!(error instanceof ImageError)) throw error;
    if (command.quiet < HIDES_ERRORS) reply(state, command, error.message);
  } finally {
    graphics.endTransfer();
  }
}

/** Later chunks should have no keys but `m` and `q`, though some programs repeat the first's. */
function continues(first: Command, chunk: Command): boolean {
  return (["action", "id", "number"] as const).every((key) => !chunk[key] || chunk[key] === first[key]);
}

function* obey(graphics: Graphics, transfer: Transfer): Steps {
  const { command } = transfer;
  if (command.isMalformed) throw new ImageError("EINVAL:a key has a malformed value");
  if (command.id !== 0 && command.number !== 0) throw new ImageError("EINVAL:an image has an id or a number, not both");
  switch (command.action) {
    case "":
    case "t":
    case "T":
      yield* transmit(graphics, transfer.finish(), command);
      break;
    case "q":
      drop(transfer.finish());
      break;
    case "p": {
      const image = findImage(graphics.store, command);
      if (!image) throw new ImageError("ENOENT:there is no such image");
      command.id = image.id;
      yield* put(graphics, image, command);
      break;
    }
    case "d":
      deletePlacements(graphics, command);
      break;
    case "a":
    case "c":
    case "f":
      throw new ImageError("ENOTSUPPORTED:images cannot be animated");
    default:
      throw new ImageError("EINVAL:unknown action");
  }
}

function* transmit(graphics: Graphics, picture: Picture, command: Command): Steps {
  const { store } = graphics;
  if (command.number !== 0) {
    command.id = LAST_ID;
    while (store.byId.has(command.id)) command.id--;
  }
  const image = store.add(picture, command.id, command.number);
  try {
    if (command.action === "T") yield* put(graphics, image, command);
  } finally {
    if (image.id === 0 && image.placements.size === 0) store.drop(image);
  }
}

/** A command that names no image gets no reply. */
function reply({ callbacks }: TerminalState, { id, number, placementId }: Command, message: string): void {
  if (id === 0 && number === 0) return;
  const keys = Object.entries({ i: id, I: number, p: placementId }).filter(([, value]) => value !== 0);
  callbacks.reply(`\x1b_G${keys.map((pair) => pair.join("=")).join(",")};${message}\x1b\\`);
}
