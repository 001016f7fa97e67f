import { failed, invalid, UserError } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import { printable } from "../../base/printable.ts";
import { markChanged } from "../../session/changes.ts";
import { type BufferAccess, type PasteBuffer, sampleOf } from "../../session/text/paste-buffers.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";
import { alignedTable, json } from "../core/table.ts";
import { givenText, TEXT_ARGS } from "../core/text-args.ts";
import { paste } from "./input.ts";

const MAX_NAME_LENGTH = 100;

const bufferName = arg.text({ short: "b", help: "The buffer, in place of the newest automatic one" });

/** A script acts for the client that typed last, but is not bound by what that client may see. */
function accessOf({ session, client, caller }: Context): BufferAccess {
  return session.clientRuntime.buffersOf(caller ? undefined : client);
}

function requireBuffer(access: BufferAccess, name: string | undefined): PasteBuffer {
  const all = access.list();
  const found = all.find((buffer) => (name === undefined ? buffer.isAutomatic : buffer.name === name));
  if (found) return found;
  if (name === undefined) throw new UserError({ code: "not_found", message: "Nothing has been copied yet." });
  const names = all.map((buffer) => buffer.name);
  throw new UserError({
    code: "not_found",
    message: `There is no buffer named ${JSON.stringify(name)}.`,
    hint: nearestHint(name, names) ?? "Run `girih action list-buffers` to see them.",
  });
}

function checkName(name: string | undefined): void {
  if (name === "" || (name !== undefined && (name.length > MAX_NAME_LENGTH || printable(name) !== name)))
    throw invalid(`A buffer's name has 1 to ${MAX_NAME_LENGTH} characters, none of them a control character.`);
}

export const listBuffers = defineAction({
  name: "list-buffers",
  summary: "List the paste buffers, the newest first.",
  readOnly: true,
  args: { json: arg.flag({ short: "j", help: "Print JSON" }) },
  run: (context) =>
    accessOf(context)
      .list()
      .map((buffer) => ({
        name: buffer.name,
        size: buffer.bytes,
        created_at: new Date(buffer.createdAt).toISOString(),
        automatic: buffer.isAutomatic,
        sample: sampleOf(buffer),
      })),
  print: (rows, args) =>
    args.json
      ? json(rows)
      : alignedTable(rows, { NAME: ({ name }) => name, BYTES: ({ size }) => size, TEXT: ({ sample }) => sample }),
});

export const showBuffer = defineAction({
  name: "show-buffer",
  summary: "Print the text of a paste buffer, with no newline added.",
  readOnly: true,
  args: { bufferName },
  run(context, args): string | undefined {
    const buffer = requireBuffer(accessOf(context), args.bufferName);
    const printBytes = context.exchange?.printBytes;
    if (!printBytes) return buffer.read();
    void printBytes(buffer.readBytes());
    return undefined;
  },
});

export const setBuffer = defineAction({
  name: "set-buffer",
  summary: "Put text in a paste buffer, and print the buffer's name.",
  args: {
    ...TEXT_ARGS,
    bufferName: arg.text({ short: "b", help: "Its name. A named buffer is kept until it is deleted" }),
    append: arg.flag({ short: "a", needs: ["bufferName"], help: "Add the text to the end of the buffer" }),
    clipboard: arg.flag({ short: "w", help: "Put the buffer's text on the clipboard too" }),
  },
  run(context, args) {
    checkName(args.bufferName);
    const { session, client } = context;
    const access = accessOf(context);
    const before = args.append ? access.list().find(({ name }) => name === args.bufferName) : undefined;
    const content = Buffer.concat([before?.readBytes() ?? new Uint8Array(), Buffer.from(givenText(context, args))]);
    if (content.length === 0) throw invalid("A paste buffer cannot be empty.");
    if (args.clipboard && client === session.headlessClient && !client.config.options.copy_command)
      throw failed("No client is attached, so there is no clipboard.");
    const { name } = access.set(args.bufferName, content);
    if (args.clipboard) session.clientRuntime.sendToClipboard(client, content.toString());
    return name;
  },
});

export const renameBuffer = defineAction({
  name: "rename-buffer",
  summary: "Name a paste buffer, so that it is kept until it is deleted.",
  args: { name: arg.text({ positional: true, required: true, help: "It replaces a buffer of this name" }), bufferName },
  run(context, args) {
    checkName(args.name);
    const access = accessOf(context);
    access.rename(requireBuffer(access, args.bufferName), args.name);
  },
});

export const deleteBuffer = defineAction({
  name: "delete-buffer",
  summary: "Delete a paste buffer.",
  args: { bufferName },
  run(context, args) {
    const { session, client, caller } = context;
    const access = accessOf(context);
    const buffer = requireBuffer(access, args.bufferName);
    access.remove(buffer);
    if (caller) return;
    client.notice = { level: "info", text: `Deleted ${buffer.name}` };
    markChanged(session);
  },
});

export const pasteBuffer = defineAction({
  name: "paste-buffer",
  summary: "Paste the last copy, or another paste buffer, into a pane.",
  target: "pane",
  args: {
    bufferName,
    delete: arg.flag({ short: "d", help: "Delete the buffer afterwards" }),
    raw: arg.flag({ short: "r", help: "Leave newlines as they are. A terminal pastes them as carriage returns" }),
  },
  run(context, args) {
    const access = accessOf(context);
    const buffer = requireBuffer(access, args.bufferName);
    const text = args.raw ? buffer.read() : buffer.read().replace(/\r?\n/g, "\r");
    paste.run(context, { ...("paneId" in args && { paneId: context.pane.id }), text });
    if (args.delete) access.remove(buffer);
  },
});
