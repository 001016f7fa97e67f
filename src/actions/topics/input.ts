import { failed, invalid } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { integer, list, number, record, text as textShape } from "../../base/shape.ts";
import { encodeKey } from "../../input/encode-key.ts";
import { type Key, keyName, parseLiberalKey } from "../../input/key.ts";
import type { InputModes } from "../../input/modes.ts";
import { encodePaste } from "../../input/paste.ts";
import type { Json } from "../../protocol/action-call.ts";
import type { Sent } from "../../protocol/info.ts";
import { activityOf } from "../../session/activity/activity.ts";
import { readCursor } from "../../session/events/cursor.ts";
import { opensMenu, type SubmitOptions, withSubmission } from "../../session/focus/submit.ts";
import {
  type Encode,
  noProgramIn,
  noteTyped,
  recipientsOf,
  terminalScreen,
  typeInto,
} from "../../session/focus/typing.ts";
import { requirePane } from "../../session/lookup.ts";
import type { Pane } from "../../session/state.ts";
import { type ArgValues, arg, toMilliseconds } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";
import { givenText, TEXT_ARGS } from "../core/text-args.ts";

const MAX_SUBMIT_DELAY_MS = 10_000;

const json = arg.flag({ help: "Print the pane's id and the session's mark from just before the input" });

const PASTE_ARGS = {
  ...TEXT_ARGS,
  submit: arg.flag({ help: "Press Enter once the program has taken the text, with no other input in between" }),
  submitDelay: arg.duration({ needs: ["submit"], help: "Press it after this fixed pause instead" }),
  json,
};

type PaneContext = Context & { pane: Pane };

/** Input for the focused pane is synced as typing is; input for a named pane goes to that pane alone. */
function recipients(context: PaneContext, args: object): Pane[] {
  const { session, pane } = context;
  return "paneId" in args ? [pane] : recipientsOf(session, pane);
}

/** Updates the pane's activity first, or an earlier change of state would get a mark after that of the input. */
function markBefore({ session, pane, caller }: PaneContext): Sent {
  if (caller) activityOf(session, pane);
  return { pane_id: pane.id, mark: session.mark };
}

function send(context: PaneContext, args: object, encode: Encode): Sent {
  const sent = markBefore(context);
  for (const recipient of recipients(context, args)) {
    const bytes = encode(terminalScreen(context.session, recipient).terminal.input);
    if (context.caller) noteTyped(context.session, recipient, bytes);
    if (!typeInto(context.session, recipient, () => bytes)) throw noProgramIn(recipient);
  }
  return sent;
}

function sendText(
  context: PaneContext,
  args: ArgValues<typeof PASTE_ARGS>,
  encodeText: (text: string) => Encode,
): Eventual<Sent> {
  const text = givenText(context, args);
  if (!args.submit) return send(context, args, encodeText(text));
  const pauseMs = args.submitDelay === undefined ? undefined : toMilliseconds(args.submitDelay);
  if (pauseMs !== undefined && pauseMs > MAX_SUBMIT_DELAY_MS)
    throw invalid("--submit-delay is at most 10s, since all other input to the pane waits for it.");
  const sent = markBefore(context);
  return submit(context, recipients(context, args), encodeText(text), { pauseMs, opensMenu: opensMenu(text) }, sent);
}

/** The text has been sent to these panes, and Enter to none. `enterAt` is in milliseconds since the epoch. */
type SubmitCursor = { sent: Sent; paneIds: string[]; enterAt: number };

const submitCursor = record<SubmitCursor>({
  sent: record<Sent>({ pane_id: textShape, mark: integer }),
  paneIds: list(textShape),
  enterAt: number,
});

function submit(
  { session, exchange }: Context,
  panes: Pane[],
  encode: Encode,
  given: Pick<SubmitOptions, "pauseMs" | "opensMenu">,
  sent: Sent,
): Promise<Sent> {
  let unsent = panes.length;
  const options: SubmitOptions = {
    ...given,
    written(): void {
      const enterAt = Date.now() + (given.pauseMs ?? 0);
      if (--unsent === 0) exchange?.setCursor({ sent, paneIds: panes.map(({ id }) => id), enterAt });
    },
    pressing(): void {
      unsent = Number.POSITIVE_INFINITY;
      exchange?.dropCursor();
    },
  };
  const submitTo = (pane: Pane): Promise<void> => {
    const bytes = encode(terminalScreen(session, pane).terminal.input);
    return withSubmission(session, pane, bytes.length, (submission) => submission.submit(bytes, options));
  };
  return Promise.all(panes.map(submitTo)).then(() => sent);
}

function resumeSubmit(context: Context, { submitDelay }: ArgValues<typeof PASTE_ARGS>, cursor: Json): Promise<Sent> {
  const { sent, paneIds, enterAt } = readCursor(submitCursor, cursor);
  const panes = paneIds.map((id) => requirePane(context.session, id));
  const pauseMs =
    submitDelay === undefined ? undefined : Math.min(Math.max(0, enterAt - Date.now()), MAX_SUBMIT_DELAY_MS);
  return submit(context, panes, () => new Uint8Array(), { pauseMs }, sent);
}

function printSent(sent: Sent, args: { json: boolean | undefined }): string | undefined {
  return args.json ? JSON.stringify(sent) : undefined;
}

export const write = defineAction({
  name: "write",
  summary: "Send bytes to a pane's program.",
  target: "pane",
  args: { bytes: arg.bytes({ positional: true, required: true, help: "In decimal" }), json },
  run: (context, args) => send(context, args, () => Uint8Array.from(args.bytes)),
  print: (sent, args) => printSent(sent, args),
});

export const writeChars = defineAction({
  name: "write-chars",
  summary: "Send text to a pane's program, as if it were typed.",
  target: "pane",
  args: PASTE_ARGS,
  run: (context, args) => sendText(context, args, (text) => () => Buffer.from(text)),
  resume: (context, args, cursor) => resumeSubmit(context, args, cursor),
  print: (sent, args) => printSent(sent, args),
});

export const paste = defineAction({
  name: "paste",
  summary: "Paste text into a pane, bracketed if its program has asked for that.",
  target: "pane",
  args: PASTE_ARGS,
  run(context, args) {
    // A pasted line break is not the Enter key, which would run the command again.
    if (context.pane.held) throw noProgramIn(context.pane);
    return sendText(context, args, (text) => (modes) => encodePaste(text, modes));
  },
  resume: (context, args, cursor) => resumeSubmit(context, args, cursor),
  print: (sent, args) => printSent(sent, args),
});

function readKey(name: string, index: number): Key {
  const key = parseLiberalKey(name);
  if (key) return key;
  throw invalid(
    `Invalid key at position ${index + 1}: ${JSON.stringify(name)}`,
    'Keys look like "Enter", "F5" or "Ctrl c".',
  );
}

function encodeOrRefuse(key: Key, modes: InputModes): Uint8Array {
  const bytes = encodeKey(key, modes);
  if (bytes.length > 0) return bytes;
  throw failed(`The pane's program has asked for no keyboard protocol that has ${keyName(key)}. Nothing was sent.`);
}

export const sendKeys = defineAction({
  name: "send-keys",
  summary: "Press keys in a pane. They go to its program, not to girih's bindings.",
  target: "pane",
  args: {
    keys: arg.texts({ positional: true, required: true, help: 'Such as "Enter", "F5", "Ctrl c" or "C-c"' }),
    json,
  },
  run(context, args) {
    const keys = args.keys.map(readKey);
    return send(context, args, (modes) => Buffer.concat(keys.map((key) => encodeOrRefuse(key, modes))));
  },
  print: (sent, args) => printSent(sent, args),
});
