import type { InputEvent } from "../../input/decoder.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import { clearMessage, messageOf } from "./message.ts";
import { overlayOf } from "./overlay.ts";

/** Something waits for the client's keys, so they must not be queued behind the command that opened it. */
export function awaitsInput(client: TmuxClient): boolean {
  return overlayOf(client, "prompt") !== undefined || overlayOf(client, "box") !== undefined;
}

function isPress(event: InputEvent): boolean {
  if (event.type === "key") return event.key.action !== "release";
  return event.type === "paste-start" || (event.type === "mouse" && event.mouse.action === "press");
}

/** Offers input to the client's message, then to its popup or menu, then to its prompt. Returns whether one took it. */
export function overlayInput(_server: TmuxServer, client: TmuxClient, event: InputEvent): boolean {
  if (event.type === "reply" || event.type === "focus") return false;
  const message = messageOf(client);
  if (message?.ignoresKeys) return true;
  if (message && isPress(event)) clearMessage(client);
  const box = overlayOf(client, "box");
  if (box?.take(event)) return true;
  // What a popup or a menu that is still open leaves is for girih's own handling of it.
  return overlayOf(client, "box") === undefined && overlayOf(client, "prompt")?.take(event) === true;
}
