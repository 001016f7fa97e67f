import { failed } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { markChanged } from "../../session/changes.ts";
import { copyCommands } from "../../session/focus/copy-mode.ts";
import { focusedScreen, isSearchMode, searchPorts } from "../../session/focus/mode-effects.ts";
import { editField } from "../../session/focus/text-field.ts";
import type { CopyCommands } from "../../session/text/copy-commands.ts";
import { copyPassage } from "../../session/text/copy-text.ts";
import type { Passage } from "../../session/text/history-reader.ts";
import type { Search, SearchOptions } from "../../session/text/search.ts";
import { readPieces } from "../../vt/text.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";

const FLAGS = { wrap: "wrap", "whole-word": "wholeWord" } as const;
const NEXT_CASE = { smart: "ignore", ignore: "exact", exact: "smart" } as const;

function currentSearch({ session, client }: Context): Search | undefined {
  return focusedScreen(session, client)?.search;
}

/** A search lasts while someone is in a search mode, so starting one enters the mode. */
function startSearch({ session, client }: Context): Search {
  const screen = focusedScreen(session, client);
  if (!screen) throw failed("There is no pane to search.");
  if (!isSearchMode(client.mode)) client.mode = "search";
  return screen.startSearch(searchPorts(session));
}

/** Copy mode's commands, if the search is being typed as one of its motions. */
function prompting({ session, client }: Context): CopyCommands | undefined {
  const screen = focusedScreen(session, client);
  return screen?.copyTyping.prompt && copyCommands(session, client, screen);
}

function change(context: Context, search: Search, text: string, options: Partial<SearchOptions> = {}): Eventual<void> {
  const commands = prompting(context);
  return commands ? commands.preview(text, options) : search.change(text, options);
}

function retype(context: Context, text: string): Eventual<void> {
  const search = text === "" ? currentSearch(context) : startSearch(context);
  const finding = search && change(context, search, text);
  if (context.caller) return finding;
  // The next key does not wait for the match, since it may well change the text again.
  void finding?.then(() => markChanged(context.session));
  return undefined;
}

export const searchInput = defineAction({
  name: "search-input",
  summary: "Type into the text that the focused pane is searched for.",
  internal: true,
  args: { bytes: arg.bytes({ positional: true, required: true, help: "UTF-8 to add; 0 clears the text" }) },
  run: (context, { bytes }) => retype(context, editField(currentSearch(context)?.text ?? "", bytes)),
});

export const searchHistory = defineAction({
  name: "search-history",
  summary: "Bring back an earlier search of the session, or a later one.",
  internal: true,
  args: { direction: arg.choice(["down", "up"])({ positional: true, required: true, help: "Up is earlier" }) },
  run: (context, { direction }) =>
    retype(context, startSearch(context).recall(context.session.searchHistory.all, direction)),
});

export const copyMatch = defineAction({
  name: "copy-match",
  summary: "Copy the current match of the search, and leave the search.",
  internal: true,
  run({ session, client }) {
    const screen = focusedScreen(session, client);
    const copy = (): Eventual<void> => {
      const match = screen?.search?.match;
      if (!screen || !match) throw failed("There is no match to copy.");
      client.mode = client.config.baseMode;
      const passage: Passage = (text) =>
        readPieces(text, match.start, match.end, { join: true, tabs: true, keepsEnd: true });
      return andThen(copyPassage(session, client, screen.terminal, passage), () => undefined);
    };
    return screen ? screen.jobs.run(copy) : copy();
  },
});

export const search = defineAction({
  name: "search",
  summary: "Go to the next match of the search.",
  internal: true,
  args: { direction: arg.choice(["down", "up"])({ positional: true, required: true, help: "The way to go" }) },
  run(context, { direction }) {
    const commands = prompting(context);
    return commands ? commands.stepPrompt(direction === "up" ? -1 : 1) : currentSearch(context)?.step(direction);
  },
});

export const searchToggleOption = defineAction({
  name: "search-toggle-option",
  summary: "Turn an option of the search on or off. Case goes from smart to ignored to exact.",
  internal: true,
  args: {
    option: arg.choice(["case-sensitivity", "wrap", "whole-word", "regex"])({
      positional: true,
      required: true,
      help: "The option",
    }),
  },
  run(context, { option }) {
    const search = startSearch(context);
    const set = (options: Partial<SearchOptions>): Eventual<void> => change(context, search, search.text, options);
    if (option === "case-sensitivity") return set({ case: NEXT_CASE[search.options.case] });
    if (option !== "regex") return set({ [FLAGS[option]]: !search.options[FLAGS[option]] });
    return import("re2js").then(({ RE2JS }) => {
      const isGoingOn = context.session.tabs.length > 0 && currentSearch(context) === search;
      return isGoingOn ? set({ regex: search.options.regex ? undefined : RE2JS }) : undefined;
    });
  },
});
