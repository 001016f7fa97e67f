// Sends keys to a pane: to its mode if it is in one, and else to its program.

import { failed } from "../../base/errors.ts";
import { encodeOs } from "../../base/os-string.ts";
import { encodeKey } from "../../input/encode-key.ts";
import { encodeMouse } from "../../input/mouse.ts";
import { clamp } from "../../vt/limits.ts";
import type { Call } from "../command.ts";
import { paneModeOf } from "../draw/pane-mode.ts";
import type { MouseState, Target, TmuxClient, TmuxPane } from "../model.ts";
import { liveScreen, modeOf } from "./copy/mode.ts";
import { bindingIn, modeTable } from "./lookup.ts";
import { keyOfName, parseKeyName } from "./names.ts";
import { paneCell } from "./pointed.ts";
import { spellKey, takesInput, typeIntoPane } from "./typing.ts";

const MAX_SENT_BYTES = 16 * 1024 * 1024;
/** Each may run a binding. */
const MAX_BOUND_KEYS = 10_000;

/** A key by its name, text as it is, or one byte. */
export type Stroke = { name: string } | { text: string } | { byte: number };

export function strokeOf(word: string): Stroke {
  const name = parseKeyName(word);
  if (name !== undefined) return { name };
  return { text: word };
}

/** The keys of some strokes, one by one. */
export function namesOf(strokes: readonly Stroke[], count: number): string[] {
  const ofCode = (code: number): string[] => [parseKeyName(`0x${code.toString(16)}`) ?? []].flat();
  const names = strokes.flatMap((stroke) => {
    if ("name" in stroke) return stroke.name;
    return "byte" in stroke ? ofCode(stroke.byte) : [...stroke.text].flatMap((each) => ofCode(each.codePointAt(0)!));
  });
  if (names.length * count > MAX_BOUND_KEYS) throw failed(`too many keys (the limit is ${MAX_BOUND_KEYS})`);
  return names.length === 0 ? [] : new Array<string[]>(count).fill(names).flat();
}

export function sendStrokes(call: Call<Target>, strokes: readonly Stroke[], count: number = 1): void {
  const { server, target } = call;
  if (paneModeOf(target.pane)) {
    for (const key of namesOf(strokes, count).map(keyOfName)) if (key) paneModeOf(target.pane)?.press(key, call.client);
    return;
  }
  if (modeOf(target.pane)) {
    const table = modeTable(server, target.pane);
    const commands = namesOf(strokes, count).flatMap((name) => bindingIn(server, table, [name])?.commands ?? []);
    call.insert(commands, { ...call.origin, current: target, isControlLine: false });
    return;
  }
  typeIntoPane(server, target.pane, (modes) => {
    const once = Buffer.concat(
      strokes.map((stroke) => {
        if ("byte" in stroke) return Uint8Array.of(stroke.byte);
        if ("text" in stroke) return encodeOs(stroke.text);
        const key = keyOfName(stroke.name);
        return key ? encodeKey(spellKey(server, key, modes), modes) : new Uint8Array();
      }),
    );
    if (once.length * count > MAX_SENT_BYTES) throw failed("too many keys (the limit is 16 MiB)");
    return count === 1 || once.length === 0 ? once : Buffer.alloc(once.length * count, once);
  });
}

/** Passes a mouse event on to the program under it, if that has asked for such events. */
export function sendMouse(pane: TmuxPane, mouse: MouseState, client: TmuxClient | undefined): void {
  const terminal = liveScreen(pane)?.terminal;
  const { x, y } = paneCell(mouse, mouse.at);
  if (mouse.isEcho) return;
  if (client) paneModeOf(pane)?.point?.({ ...mouse.event, x, y }, client);
  if (!terminal || !takesInput(pane)) return;
  const cell = { x: clamp(x, 0, terminal.columns - 1), y: clamp(y, 0, terminal.rows - 1) };
  const bytes = encodeMouse({ ...mouse.event, ...cell }, terminal.input, client?.viewer?.client.cellPixels);
  if (bytes) pane.window.home.paneRuntime.write(pane.pane, bytes);
}
