// Checks what a client sends to a server. Newer clients may add to the protocol, so unknown fields and messages are
// ignored. An invalid field is dropped if it only describes the client, and is an error if it affects what is done.

import { invalid } from "../base/errors.ts";
import {
  byTag,
  dictionary,
  type Fields,
  flag,
  ifPresent,
  integerIn,
  list,
  matching,
  number,
  oneOf,
  optional,
  orElse,
  readAs,
  record,
  type Shape,
  text,
  unchecked,
  type Variants,
} from "../base/shape.ts";
import type { ActionCall, Json } from "./action-call.ts";
import {
  type Attach,
  type Caller,
  type ClientMessage,
  type CommandRequest,
  type ConfigPlace,
  type GivenLayout,
  PROTOCOL_VERSION,
  type Request,
  type Resumption,
  type Window,
} from "./messages.ts";

const [someText, someFlag, someNumber] = [optional(text), optional(flag), optional(number)];
const protocol = orElse(number, PROTOCOL_VERSION);

/** A size of 0 means that the terminal does not know it. */
const window: Shape<Window> = orElse(
  record<Window>({ columns: orElse(number, 0), rows: orElse(number, 0), width: someNumber, height: someNumber }),
  {},
);
const tty = optional(record<NonNullable<Attach["tty"]>>({ path: text, device: number, inode: number }));
const streamId = matching("up to 64 letters, digits and hyphens", /^[\w-]{1,64}$/);
const place = record<ConfigPlace>({
  configFile: ifPresent(text),
  configFolder: ifPresent(text),
  clean: ifPresent(flag),
});

const caller = optional(
  record<Caller>({
    cwd: someText,
    pwd: someText,
    path: someText,
    paneId: optional(matching("a terminal's id", /^terminal_\d+$/)),
    paneUid: someText,
    followsPane: someFlag,
    formerPaneId: someText,
    stalePaneId: someText,
    input: someText,
    stdin: optional(oneOf("terminal", "stream")),
    takesParts: someFlag,
    opensPaths: someFlag,
    layout: optional(record<GivenLayout>({ path: text, base64: text, swapBase64: ifPresent(text) })),
  }),
);

/** Arguments and options are checked against their declarations when they are used. */
const action = record<ActionCall>({ name: text, args: unchecked });
const request: Fields<Omit<Request, "type">> = { protocol, id: number, action, caller };
const command: Fields<Omit<CommandRequest, "type">> = { protocol, id: number, name: text, words: list(text), caller };

type FirstMessage = Exclude<ClientMessage, Resumption>;

const MESSAGES: Variants<FirstMessage, "type"> = {
  request,
  command,
  cancel: { id: number },
  status: { id: number },
  upgrade: { id: number, executable: matching("a full path", /^\//) },
  attach: {
    protocol,
    window,
    env: orElse(dictionary(someText), {}),
    place: ifPresent(place),
    options: ifPresent(dictionary<Json | undefined>(unchecked)),
    warnings: optional(list(text)),
    lateFlags: optional(list(text)),
    version: someText,
    resume: someNumber,
    input: ifPresent(
      record<NonNullable<Attach["input"]>>({
        stream: streamId,
        offset: integerIn(0, Number.MAX_SAFE_INTEGER),
        follows: optional(streamId),
      }),
    ),
    followsSwitch: someFlag,
    lastSession: someText,
    focus: someText,
    focusUid: someText,
    sidebar: someFlag,
    typedIn: tty,
    watch: ifPresent(flag),
    web: ifPresent(flag),
    webTerminal: someFlag,
    tty,
    settings: someText,
    pid: someNumber,
    ticket: someText,
  },
  resize: { window },
  // A wrong control is reported to the browser that sent it, and must not end the connection.
  control: { control: unchecked },
  leave: {},
  left: {},
  alive: {},
};

const firstMessage = byTag<FirstMessage, "type">("type", MESSAGES);
/** A resumption is answered under its own id. */
const unusedId = orElse(number, 0);
const resumption = record<Resumption>({
  type: oneOf("request"),
  id: number,
  resumes: byTag<Request | CommandRequest, "type">("type", {
    request: { ...request, id: unusedId },
    command: { ...command, id: unusedId },
  }),
  cursor: unchecked,
  elapsedMs: orElse(number, 0),
});

/** Undefined if the type of message is unknown. Throws if a field is wrong. */
export function readClientMessage(json: Readonly<Record<string, unknown>>): ClientMessage | undefined {
  const { type } = json;
  if (typeof type !== "string" || !Object.hasOwn(MESSAGES, type)) return undefined;
  const shape = type === "request" && "resumes" in json ? resumption : firstMessage;
  return readAs<ClientMessage>(shape, json, type, (reason) => invalid(`In the message, ${reason}.`));
}
