import { failed, messageOf } from "../../base/errors.ts";
import { encodeOs } from "../../base/os-string.ts";
import { resolve } from "../../base/path.ts";
import { encodePaste } from "../../input/paste.ts";
import { readFileStart, writeFileBytes } from "../../os/files/byte-files.ts";
import { typeInto } from "../../session/focus/typing.ts";
import { MAX_BUFFER_BYTES, type PasteBuffer } from "../../session/text/paste-buffers.ts";
import * as buffers from "../buffers.ts";
import type { ClientProcess } from "../client-process.ts";
import { clientNamed, currentClient } from "../clients/find.ts";
import { type Call, defineCommand } from "../command.ts";
import { lookUpVariable } from "../environment.ts";
import { expand, isTrue } from "../formats/expand.ts";
import { folderFor } from "../jobs.ts";

const LIST_FORMAT = '#{buffer_name}: #{buffer_size} bytes: "#{buffer_sample}"';

function chosen({ server, flags, client }: Call): PasteBuffer | undefined {
  return buffers.findBuffer(server, flags.get("b"), client);
}

function toRead(call: Call): PasteBuffer {
  const buffer = chosen(call);
  if (!buffer) throw failed(call.flags.has("b") ? `no buffer ${call.flags.get("b")}` : "no buffers");
  return buffer;
}

function toChange(call: Call): PasteBuffer {
  const buffer = chosen(call);
  if (!buffer) throw failed(call.flags.has("b") ? `unknown buffer: ${call.flags.get("b")}` : "no buffer");
  return buffer;
}

function store(call: Call, content: Uint8Array): void {
  const { server, flags, client } = call;
  if (!buffers.storeBuffer(server, flags.get("b"), content, client) || !flags.has("w")) return;
  const receiver = flags.has("t") ? clientNamed(server, flags.get("t")!) : currentClient(server, call.origin);
  if (receiver) buffers.copyToClipboard(receiver, content);
}

/** Reads or writes the command's file, and names that in any error. A caller that is not attached does it itself. */
async function withFile(call: Call, use: (path: string, process?: ClientProcess) => Promise<void>): Promise<void> {
  const { server, client, scope, operands } = call;
  const given = expand(server, operands[0]!, scope);
  const home = lookUpVariable(server, "HOME") ?? "/";
  const cwd = folderFor(server, client);
  const path = given === "-" ? given : resolve(cwd, given.startsWith("~/") ? home + given.slice(1) : given);
  const process = client?.session || client?.isControl ? undefined : client?.process;
  try {
    if (path === "-" && !process) throw failed("Bad file descriptor");
    await use(path, process);
  } catch (error) {
    const reason = messageOf(error);
    throw failed(`${reason.charAt(0).toUpperCase()}${reason.slice(1)}: ${path}`);
  }
}

export const setBuffer = defineCommand({
  name: "set-buffer",
  alias: "setb",
  summary: "Put text in a paste buffer, or rename one.",
  flags: "ab:t:n:w",
  operands: [0, 1],
  usage: "[-aw] [-b buffer-name] [-n new-buffer-name] [-t target-client] [data]",
  run(call): void {
    const { server, flags, operands, client } = call;
    if (flags.has("n")) {
      buffers.renameBuffer(server, toChange(call), flags.get("n")!, client);
      return;
    }
    if (operands[0] === undefined) throw failed("no data specified");
    if (operands[0] === "") return;
    const before = flags.has("a") && flags.has("b") ? chosen(call) : undefined;
    store(call, Buffer.concat([before?.readBytes() ?? new Uint8Array(), encodeOs(operands[0])]));
  },
});

export const deleteBuffer = defineCommand({
  name: "delete-buffer",
  alias: "deleteb",
  summary: "Delete a paste buffer.",
  flags: "b:",
  operands: [0, 0],
  usage: "[-b buffer-name]",
  run: (call) => buffers.deleteBuffer(call.server, toChange(call)),
});

export const listBuffers = defineCommand({
  name: "list-buffers",
  alias: "lsb",
  summary: "List the paste buffers, the newest first.",
  flags: "F:f:",
  operands: [0, 0],
  usage: "[-F format] [-f filter]",
  run({ server, flags, client, origin, print }): void {
    for (const { name } of buffers.listBuffers(server, client)) {
      const filled = (format: string): string => expand(server, format, { buffer: name, variables: origin.variables });
      if (!flags.has("f") || isTrue(filled(flags.get("f")!))) print(filled(flags.get("F") ?? LIST_FORMAT));
    }
  },
});

export const loadBuffer = defineCommand({
  name: "load-buffer",
  alias: "loadb",
  summary: "Read a file, or with - the standard input, into a paste buffer.",
  flags: "b:t:w",
  operands: [1, 1],
  usage: "[-b buffer-name] [-t target-client] path",
  async run(call): Promise<void> {
    const pieces: Uint8Array[] = [];
    let length = 0;
    const take = (bytes: Uint8Array): void => {
      length += bytes.length;
      if (length > MAX_BUFFER_BYTES) throw failed("a paste buffer holds at most 4 MiB");
      pieces.push(Buffer.from(bytes));
    };
    await withFile(call, async (path, process) => {
      if (process) await process.readFile(path, take);
      else take(await call.server.host.files.run(path, readFileStart, path, MAX_BUFFER_BYTES + 1));
    });
    store(call, Buffer.concat(pieces));
  },
});

export const saveBuffer = defineCommand({
  name: "save-buffer",
  alias: "saveb",
  summary: "Write a paste buffer to a file, or with - to the standard output.",
  flags: "ab:",
  operands: [1, 1],
  usage: "[-a] [-b buffer-name] path",
  run(call): Promise<void> {
    const [bytes, appends] = [toRead(call).readBytes(), call.flags.has("a")];
    return withFile(
      call,
      (path, process) =>
        process?.writeFile(path, bytes, appends) ??
        call.server.host.files.run(path, writeFileBytes, path, bytes, appends),
    );
  },
});

export const showBuffer = defineCommand({
  name: "show-buffer",
  alias: "showb",
  summary: "Print a paste buffer.",
  flags: "b:",
  operands: [0, 0],
  usage: "[-b buffer-name]",
  run: (call) => call.print(toRead(call).readBytes()),
});

export const pasteBuffer = defineCommand({
  name: "paste-buffer",
  alias: "pasteb",
  summary: "Paste a buffer into a pane.",
  flags: "db:prs:t:",
  operands: [0, 0],
  usage: "[-dpr] [-s separator] [-b buffer-name] [-t target-pane]",
  target: { kind: "pane" },
  run(call): void {
    const { server, flags, target } = call;
    if (target.pane.pane.held) throw failed("target pane has exited");
    const buffer = flags.has("b") ? toRead(call) : chosen(call);
    if (!buffer) return;
    if (!target.pane.isInputOff) {
      const bytes = buffers.withSeparator(buffer.readBytes(), flags.get("s") ?? (flags.has("r") ? "\n" : "\r"));
      typeInto(target.window.home, target.pane.pane, (modes) =>
        flags.has("p") && modes.bracketedPaste ? encodePaste(bytes, modes) : bytes,
      );
    }
    if (flags.has("d")) buffers.deleteBuffer(server, buffer);
  },
});
