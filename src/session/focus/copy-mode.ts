// Joins the commands of copy mode to a client: its mode, its clipboard and its keys.

import type { Eventual } from "../../base/eventual.ts";
import { bindingFor, type Key, keyName, keyText } from "../../input/key.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { Client, Session } from "../state.ts";
import { CopyCommands } from "../text/copy-commands.ts";
import { copyPassage } from "../text/copy-text.ts";
import type { PaneScreen } from "../text/pane-screen.ts";
import { focusedScreen, searchPorts } from "./mode-effects.ts";

const endSearch = (how: string): ActionCall => ({ name: "copy-end-search", args: { how } });

/** The keys that end a search typed in copy mode. Their bindings would lead to other modes, and lose the selection. */
const PROMPT_KEYS = new Map([
  ["Enter", endSearch("accept")],
  ["Esc", endSearch("cancel")],
  ["Ctrl c", endSearch("cancel")],
  ["Ctrl g", endSearch("cancel")],
]);

export function copyCommands(
  session: Session,
  client: Client,
  screen: PaneScreen,
  onCopy?: (copying: Eventual<unknown>) => void,
): CopyCommands {
  screen.startCopying().isBetween = client.config.options.copy_mode_keys === "emacs";
  return new CopyCommands(screen, {
    ...searchPorts(session),
    history: session.searchHistory,
    yank(passage) {
      client.mode = client.config.baseMode;
      const copying = copyPassage(session, client, screen.terminal, passage);
      onCopy?.(copying);
    },
    showPrompt(isShown) {
      client.mode = isShown ? "entersearch" : "copy";
    },
  });
}

/** What a key does in place of its binding, because it is part of an unfinished command of copy mode. */
export function copyModeCalls(session: Session, client: Client, key: Key): ActionCall[] | undefined {
  const { mode, config } = client;
  const screen = mode === "copy" || mode === "entersearch" ? focusedScreen(session, client) : undefined;
  if (!screen?.copyCursor) return undefined;
  const { awaited, prompt, isUnfinished } = screen.copyTyping;
  const name = keyName(key);
  if (mode === "entersearch") return prompt && promptCalls(client, key, screen);
  if (awaited) return [{ name: "copy-input", args: { character: name === "Tab" ? "\t" : (keyText(key) ?? "") } }];
  const isDropped = isUnfinished && (name === "Esc" || !bindingFor(config.keys.copy, key));
  return isDropped ? [{ name: "copy-input" }] : undefined;
}

function promptCalls(client: Client, key: Key, screen: PaneScreen): ActionCall[] | undefined {
  const name = keyName(key);
  const own = name === "Backspace" && !screen.search?.text ? endSearch("cancel") : PROMPT_KEYS.get(name);
  if (own) return [own];
  // As in Emacs, the key that started the search goes on to the next match.
  const bound = keyText(key) === undefined ? bindingFor(client.config.keys.copy, key)?.[0] : undefined;
  const motion = bound?.name === "copy-move" ? bound.args?.motion : undefined;
  if (motion !== "search-forward" && motion !== "search-backward") return undefined;
  return [{ name: "search", args: { direction: motion === "search-forward" ? "down" : "up" } }];
}
