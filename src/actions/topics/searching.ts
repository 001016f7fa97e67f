import { failed } from "../../base/errors.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedScreen, isSearchMode } from "../../session/focus/mode-effects.ts";
import { editField } from "../../session/focus/text-field.ts";
import type { Search } from "../../session/text/search.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";

const FLAGS = { "case-sensitivity": "ignoreCase", wrap: "wrap", "whole-word": "wholeWord" } as const;

function currentSearch({ session, client }: Context): Search | undefined {
  return focusedScreen(session, client)?.search;
}

/** A search lasts while someone is in a search mode, so starting one enters the mode. */
function startSearch({ session, client }: Context): Search {
  const screen = focusedScreen(session, client);
  if (!screen) throw failed("There is no pane to search.");
  if (!isSearchMode(client.mode)) client.mode = "search";
  return screen.startSearch({ slicer: session.scheduler.slicer, counted: () => markChanged(session) });
}

export const searchInput = defineAction({
  name: "search-input",
  summary: "Type into the text that the focused pane is searched for.",
  internal: true,
  args: { bytes: arg.bytes({ positional: true, required: true, help: "UTF-8 to add; 0 clears the text" }) },
  run(context, { bytes }) {
    const search = currentSearch(context);
    const text = editField(search?.text ?? "", bytes);
    const finding = (text === "" ? search : startSearch(context))?.change(text);
    if (context.caller) return finding;
    // The next key does not wait for the match, since it may well change the text again.
    void finding?.then(() => markChanged(context.session));
    return undefined;
  },
});

export const search = defineAction({
  name: "search",
  summary: "Go to the next match of the search.",
  internal: true,
  args: { direction: arg.choice(["down", "up"])({ positional: true, required: true, help: "The way to go" }) },
  run(context, { direction }) {
    return currentSearch(context)?.step(direction);
  },
});

export const searchToggleOption = defineAction({
  name: "search-toggle-option",
  summary: "Turn an option of the search on or off.",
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
    if (option !== "regex") return search.change(search.text, { [FLAGS[option]]: !search.options[FLAGS[option]] });
    return import("re2js").then(({ RE2JS }) => {
      const isGoingOn = context.session.tabs.length > 0 && currentSearch(context) === search;
      return isGoingOn ? search.change(search.text, { regex: search.options.regex ? undefined : RE2JS }) : undefined;
    });
  },
});
