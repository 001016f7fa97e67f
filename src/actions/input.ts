import { encodeKey } from "../input/encode-key.ts";
import { type Key, parseLiberalKey } from "../input/key.ts";
import { encodePaste } from "../input/paste.ts";
import { invalid } from "../protocol/errors.ts";
import type { Pane } from "../session/state.ts";
import { type Encode, recipientsOf, typeInto } from "../session/typing.ts";
import { arg } from "./arg.ts";
import { type Context, defineAction } from "./define.ts";

/** Input for the focused pane is synced as typing is; input for a named pane goes to that pane alone. */
function send({ session, pane }: Context & { pane: Pane }, args: object, encode: Encode): void {
  for (const recipient of "paneId" in args ? [pane] : recipientsOf(session, pane)) typeInto(session, recipient, encode);
}

export const write = defineAction({
  name: "write",
  summary: "Send bytes to a pane's program.",
  target: "pane",
  args: { bytes: arg.bytes({ positional: true, required: true, help: "In decimal" }) },
  run: (context, args) => send(context, args, () => Uint8Array.from(args.bytes)),
});

export const writeChars = defineAction({
  name: "write-chars",
  summary: "Send text to a pane's program, as if it were typed.",
  target: "pane",
  args: { text: arg.text({ positional: true, required: true, help: "Taken literally" }) },
  run: (context, args) => send(context, args, () => Buffer.from(args.text)),
});

export const paste = defineAction({
  name: "paste",
  summary: "Paste text into a pane, bracketed if its program has asked for that.",
  target: "pane",
  args: { text: arg.text({ positional: true, required: true, help: "Taken literally" }) },
  run: (context, args) => send(context, args, (modes) => encodePaste(args.text, modes)),
});

function readKey(name: string, index: number): Key {
  const key = parseLiberalKey(name);
  if (key) return key;
  throw invalid(
    `Invalid key at position ${index + 1}: ${JSON.stringify(name)}`,
    'Keys look like "Enter", "F5" or "Ctrl c".',
  );
}

export const sendKeys = defineAction({
  name: "send-keys",
  summary: "Press keys in a pane. They go to its program, not to girih's bindings.",
  target: "pane",
  args: { keys: arg.texts({ positional: true, required: true, help: 'Such as "Enter", "F5" or "Ctrl c"' }) },
  run(context, args) {
    const keys = args.keys.map(readKey);
    send(context, args, (modes) => Buffer.concat(keys.map((key) => encodeKey(key, modes))));
  },
});
