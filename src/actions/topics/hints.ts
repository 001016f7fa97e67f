import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { resolve } from "../../base/path.ts";
import { isAtPrompt } from "../../session/activity/foreground.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import { endHints, showHints } from "../../session/hints/hints.ts";
import { HINT_USES, type Hint } from "../../session/hints/shown.ts";
import { requirePane } from "../../session/lookup.ts";
import { quoteWords } from "../../session/panes/shell-text.ts";
import type { Pane } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { contextAfterWait, requireAttached } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";
import { paste } from "./input.ts";
import { edit, newPane } from "./opening.ts";

/** The text as one word for sh, zsh and fish. Fish takes a backslash for an escape even between single quotes. */
function shellWord(text: string): string {
  const home = text.startsWith("~/") && text.length > 2 ? "~/" : "";
  return home + quoteWords([text.slice(home.length)]).replaceAll("\\", "'\\\\'");
}

/** Any program but a full-screen one may pass its input to a shell, as ssh does, or leave it unread for one. */
function pasteHint(context: Context, text: string): void {
  const { session, client } = context;
  const pane = focusedPane(session, client);
  if (!pane) throw failed("No pane has the focus.");
  const process = session.processes.inspect(pane);
  const isFullScreen =
    terminalScreen(session, pane).terminal.alternateScreen && !(process && isAtPrompt(session, process));
  paste.run({ ...context, pane } as Context, { text: isFullScreen ? text : shellWord(text) });
}

/** A relative path starts from the directory of the pane that shows it. */
async function openPath(context: Context, pane: Pane, path: string, line: number | undefined): Promise<void> {
  const { session } = context;
  const cwd = session.processes.folderOf(pane);
  const { HOME } = session.defaults.variables;
  const file = resolve(cwd, HOME && path.startsWith("~/") ? HOME + path.slice(1) : path);
  const kind = await session.files.kindOf(file);
  if (!kind) throw failed(`There is no file or folder ${file}.`);
  const current = contextAfterWait(context);
  if (kind === "folder") await newPane.run(current, { cwd: file });
  else await edit.run(current, { file, cwd, ...(line && { lineNumber: line }) });
}

function openHint(context: Context, pane: Pane, { text, opens }: Hint): Eventual<void> {
  const { session, client } = context;
  if (opens && "path" in opens) return openPath(context, pane, opens.path, opens.line);
  const url = opens && URL.parse(opens.url);
  if (url?.protocol === "file:")
    return openPath(context, pane, url.pathname.replace(/(?:%[\da-f]{2})+/gi, decodeBytes), undefined);
  // Any other scheme would let a pane's text choose which program of the desktop is started.
  const isWeb = url?.protocol === "http:" || url?.protocol === "https:";
  if (isWeb && session.clientRuntime.openUrl(client, url.href)) {
    client.notice = { level: "info", text: `Opening ${url.href}` };
  } else {
    session.clientRuntime.copy(client, text);
    const reason = isWeb ? "there is no browser on this machine to open it in" : "only files and web pages are opened";
    client.notice = { level: "info", text: `Copied instead: ${reason}` };
  }
  markChanged(session);
}

function decodeBytes(escaped: string): string {
  return Buffer.from(escaped.replaceAll("%", ""), "hex").toString();
}

export const showHintsAction = defineAction({
  name: "show-hints",
  summary: "Label every URL, path, hash and address in view, to copy, paste or open one by typing its label.",
  args: { use: arg.choice(HINT_USES)({ help: "What a label does with no modifier, in place of copying" }) },
  run({ session, client }, { use = "copy" }) {
    requireAttached({ session, client });
    showHints(session, client, use);
  },
});

export const pickHint = defineAction({
  name: "pick-hint",
  summary: "Use the hint that has a label.",
  internal: true,
  args: {
    label: arg.text({ positional: true, required: true, help: "The whole label" }),
    use: arg.choice(HINT_USES)({ required: true, help: "What to do with it" }),
  },
  run(context, { label, use }): Eventual<void> {
    const { session, client } = context;
    const hinted = client.hints?.panes.find(({ hints }) => hints.some((each) => each.label === label));
    const hint = hinted?.hints.find((each) => each.label === label);
    if (!hinted || !hint) throw failed(`No hint has the label ${JSON.stringify(label)}.`);
    endHints(session, client);
    if (use === "open") return openHint(context, requirePane(session, hinted.paneId), hint);
    return use === "paste" ? pasteHint(context, hint.text) : session.clientRuntime.copy(client, hint.text);
  },
});
