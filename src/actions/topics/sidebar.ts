// The sidebar's key, and the requests with which a sidebar in any session shows and answers a pane's dialog.

import { failed, invalid } from "../../base/errors.ts";
import { encodeKey } from "../../input/encode-key.ts";
import { parseLiberalKey } from "../../input/key.ts";
import { encodePaste } from "../../input/paste.ts";
import type { Dialog } from "../../protocol/dialog.ts";
import { activityOf } from "../../session/activity/activity.ts";
import { dialogOf } from "../../session/agents/dialog.ts";
import { type Encode, typeInto } from "../../session/focus/typing.ts";
import { activeTab, paneWithUid } from "../../session/lookup.ts";
import { hasMobileBars } from "../../session/mobile/mobile.ts";
import { placedSidebar } from "../../session/sidebar.ts";
import type { Pane, Session } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { requireAttached } from "../core/common.ts";
import { defineAction } from "../core/define.ts";

/** A dialog is read this long after its pane has printed, so that a redraw is read once, and whole. */
const REDRAW_MS = 30;
/** A program that has not redrawn its dialog this long after a key is taken to have ignored it. */
const KEY_TAKEN_MS = 1500;

/** The panes that have been sent an answer, and have yet to show what came of it. */
const answering = new WeakSet<Pane>();

const uid = arg.text({ required: true, help: "The pane's uid" });

export const toggleSidebar = defineAction({
  name: "toggle-sidebar",
  summary: "Open the sidebar of sessions and agents and give it the keyboard, or close it if it has the keyboard.",
  run({ session, client }) {
    requireAttached({ session, client });
    if (client.mobile) {
      if (!hasMobileBars(client)) throw failed("A phone has no sidebar. Its menu lists the sessions.");
      client.mobile.menu = client.mobile.menu ? undefined : "sessions";
      return;
    }
    const isFocused = !client.sidebar?.isFocused;
    const isPlaced = placedSidebar(session, activeTab(session, client)) !== undefined;
    client.sidebar = { isFocused, isDocked: isPlaced ? client.sidebar?.isDocked === true : isFocused };
    if (isFocused && client.mode !== "locked") client.mode = client.config.baseMode;
  },
});

function requirePaneWithUid(session: Session, wanted: string): Pane {
  const pane = paneWithUid(session, wanted);
  if (pane) return pane;
  throw failed("That pane has gone.");
}

function currentDialog(session: Session, pane: Pane): Dialog | null {
  if (session.panes[pane.id] !== pane) return null;
  activityOf(session, pane);
  return dialogOf(session, pane) ?? null;
}

/** Calls back soon after each thing that may have changed a pane's dialog, until the function that it returns is called. */
function watchDialog(session: Session, pane: Pane, look: () => void): () => void {
  let cancel: (() => void) | undefined;
  const lookSoon = (): void => {
    cancel ??= session.scheduler.after(REDRAW_MS, () => {
      cancel = undefined;
      if (session.paneRuntime.screenOf(pane)?.frozen) lookSoon();
      else look();
    });
  };
  const unsubscribe = session.events.subscribe((event) => {
    if ("pane" in event && event.pane === pane) lookSoon();
  });
  return () => {
    unsubscribe();
    cancel?.();
  };
}

export const followDialog = defineAction({
  name: "follow-dialog",
  summary: "Send a pane's dialog, or null while it is not blocked, and again whenever that changes.",
  internal: true,
  readOnly: true,
  args: { uid },
  run({ session, exchange }, args) {
    if (!exchange) throw failed("Only the sidebar can follow a dialog.");
    const pane = requirePaneWithUid(session, args.uid);
    let sent: Dialog | null | undefined;
    let isBehind = false;
    const send = (): void => {
      const dialog = isBehind || exchange.signal.aborted ? sent : currentDialog(session, pane);
      if (dialog === undefined || Bun.deepEquals(dialog, sent)) return;
      sent = dialog;
      isBehind = !exchange.emit({ dialog });
      if (!isBehind) return;
      void exchange.drained().then(() => {
        isBehind = false;
        send();
      });
    };
    const stop = watchDialog(session, pane, send);
    send();
    return new Promise<undefined>((resolve) => exchange.signal.addEventListener("abort", () => resolve(void stop())));
  },
});

function encoderOf({ key, text }: { key: string | undefined; text: string | undefined }): Encode {
  if (text !== undefined) {
    if (/\p{Cc}/u.test(text)) throw invalid("An answer is one line of text.");
    return (modes) => encodePaste(text, modes);
  }
  const parsed = parseLiberalKey(key ?? "");
  if (!parsed) throw invalid(`${JSON.stringify(key)} is not a key.`);
  return (modes) => encodeKey(parsed, modes);
}

export const answerDialog = defineAction({
  name: "answer-dialog",
  summary: "Send a key or text to a pane if it still shows the dialog of a token, and return what it shows next.",
  internal: true,
  args: {
    uid,
    token: arg.text({ required: true, help: "The token of the dialog that was shown" }),
    key: arg.text({ required: true, unless: "text", help: "The key to press" }),
    text: arg.text({ excludes: ["key"], help: "The text to paste" }),
  },
  run({ session }, args) {
    const encode = encoderOf(args);
    const pane = requirePaneWithUid(session, args.uid);
    const before = currentDialog(session, pane);
    // Until a program has redrawn, its screen still shows the dialog that the last key may have closed.
    if (before?.token !== args.token || answering.has(pane) || session.paneRuntime.screenOf(pane)?.frozen)
      throw failed("The dialog has changed. Nothing was sent.");
    typeInto(session, pane, encode);
    answering.add(pane);
    return new Promise<{ dialog: Dialog | null }>((resolve) => {
      const finish = (): void => {
        stop();
        cancelTimeout();
        answering.delete(pane);
        resolve({ dialog: currentDialog(session, pane) });
      };
      const cancelTimeout = session.scheduler.after(KEY_TAKEN_MS, finish);
      const stop = watchDialog(session, pane, () => {
        if (!Bun.deepEquals(currentDialog(session, pane)?.rows, before.rows)) finish();
      });
    });
  },
});
