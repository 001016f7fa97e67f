import { failed } from "../../base/errors.ts";
import { parseReply } from "../../input/reply.ts";
import type { Point, Size } from "../../layout/rect.ts";
import { markChanged } from "../../session/changes.ts";
import { storeBuffer } from "../buffers.ts";
import { findClient } from "../clients/find.ts";
import { setClientFlags } from "../clients/flags.ts";
import { defineCommand } from "../command.ts";
import { controlOf } from "../control/client.ts";
import { redraw } from "../draw/redraw.ts";
import { panView } from "../draw/viewport.ts";
import { restartJobs } from "../formats/jobs.ts";
import type { Flags } from "../language/syntax.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import { numberIn } from "./lengths.ts";

const MAX_SIDE = 10_000;
const STEPS: Readonly<Record<string, Point>> = {
  L: { x: -1, y: 0 },
  R: { x: 1, y: 0 },
  U: { x: 0, y: -1 },
  D: { x: 0, y: 1 },
};

function pan(server: TmuxServer, client: TmuxClient, flags: Flags, adjustment: string = "1"): void {
  const cells = numberIn("adjustment", adjustment, 1);
  const step = flags.has("c") ? undefined : Object.entries(STEPS).find(([letter]) => flags.has(letter))?.[1];
  panView(server, client, step && { x: step.x * cells, y: step.y * cells });
}

function checkedSize(columns: string, rows: string): Size {
  const size = { columns: Number(columns), rows: Number(rows) };
  if (Object.values(size).some((side) => side < 1 || side > MAX_SIDE)) throw failed("size too small or too big");
  return size;
}

function resize(server: TmuxServer, client: TmuxClient, text: string): void {
  const [, id, columns, rows] = /^@(\d+)(?::(\d+)x(\d+))?/.exec(text) ?? /^()(\d+)[x,](\d+)/.exec(text) ?? [];
  if (id === undefined) throw failed("bad size argument");
  client.windowSizes ??= new Map();
  if (id === "") client.controlSize = checkedSize(columns!, rows!);
  else if (columns === undefined) client.windowSizes.delete(Number(id));
  else if (server.windows.has(Number(id))) client.windowSizes.set(Number(id), checkedSize(columns, rows!));
  for (const { window } of client.session?.links ?? []) markChanged(window.home);
}

/** Splits `%N:rest`. tmux passes over a value of any other form. */
function aboutPane(text: string): [number, string] | undefined {
  const [, id, rest] = /^%(\d+):(.*)$/s.exec(text) ?? [];
  return rest === undefined ? undefined : [Number(id), rest];
}

function takeReport(server: TmuxServer, text: string): void {
  const [id = -1, report = ""] = aboutPane(text) ?? [];
  const reply = parseReply(report);
  if (reply.kind === "color") server.panes.get(id)?.window.home.clientRuntime.noteColor(reply);
}

function askForClipboard(server: TmuxServer, client: TmuxClient): void {
  client.viewer?.home.clientRuntime.readClipboard(client.viewer.client, (bytes) => {
    storeBuffer(server, undefined, bytes, client);
  });
}

function refresh(server: TmuxServer, client: TmuxClient, flags: Flags): void {
  // -F is the old name of -f.
  for (const text of [...flags.all("F"), ...flags.all("f")]) setClientFlags(client, text);
  for (const text of flags.all("r")) takeReport(server, text);
  redraw(client);
  if (![..."ABC"].some((letter) => flags.has(letter))) {
    restartJobs(server, client);
    if (!flags.has("S")) client.viewer?.home.clientRuntime.repaint(client.viewer.client);
    return;
  }
  const control = controlOf(client);
  if (!control) throw failed("not a control client");
  for (const words of flags.all("A").map(aboutPane)) if (words) control.feeds.command(...words);
  for (const text of flags.all("B")) control.subscriptions.change(text);
  for (const text of flags.all("C")) resize(server, client, text);
}

export const refreshClient = defineCommand({
  name: "refresh-client",
  alias: "refresh",
  summary: "Draw a client again, move its view, or set what a control client is sent.",
  flags: "A:B:cC:Df:r:F:lLRSt:U",
  operands: [0, 1],
  usage:
    "[-cDlLRSU] [-A pane:state] [-B name:what:format] [-C XxY] [-f flags] [-r pane:report] [-t target-client] [adjustment]",
  run({ server, origin, flags, operands }): void {
    const client = findClient(server, origin, flags.get("t"));
    if ([..."cLRUD"].some((letter) => flags.has(letter))) pan(server, client, flags, operands[0]);
    else if (flags.has("l")) askForClipboard(server, client);
    else refresh(server, client, flags);
  },
});
