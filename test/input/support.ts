import { InputDecoder } from "../../src/input/decoder.ts";
import { defaultInputModes } from "../../src/vt/screen/state.ts";

export const DEFAULT_MODES = defaultInputModes();

export const modesWith = (changes) => ({ ...DEFAULT_MODES, ...changes });
export const bytesOf = (input) => Buffer.from(input);
export const textOf = (bytes) => bytes && Buffer.from(bytes).toString();

export function openDecoder() {
  const events = [];
  return { events, decoder: new InputDecoder((event) => events.push(event)) };
}

/** The events for some reads followed by silence, with the pieces of each paste joined. */
export function decode(...reads) {
  const { decoder, events } = openDecoder();
  for (const read of reads) decoder.feed(bytesOf(read));
  while (decoder.timeoutMs !== undefined) decoder.timeOut();
  const joined = [];
  for (const event of events) {
    const last = joined.at(-1);
    if (event.type === "paste" && last?.type === "paste") last.bytes = Buffer.concat([last.bytes, event.bytes]);
    else joined.push(event);
  }
  return joined;
}
