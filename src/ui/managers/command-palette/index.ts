import { type Arg, flagName } from "../../../actions/core/arg.ts";
import type { Action } from "../../../actions/core/define.ts";
import { requireAction } from "../../../actions/registry.ts";
import { andThen } from "../../../base/eventual.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import { TextField } from "../../kit/field.ts";
import type { PageKey } from "../../kit/footer.ts";
import type { Page } from "../../kit/frame.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import {
  callFor,
  nextMissing,
  readAnswer,
  readLine,
  splitCommand,
  translateTmux,
  usageOf,
  type Values,
} from "./arguments.ts";
import { type Entry, entriesOf } from "./entries.ts";

const DETAIL_ROWS = 2;
const MAX_RECENT = 8;
/** What a step of copy mode loses in a search, so that `copy` finds the actions first. */
const MINOR_PENALTY = 30;

function usageList({ args }: Action): List<[string, Arg]> {
  const usage = new List<[string, Arg]>({
    columns: [{ text: ([name, declared]) => usageOf(name, declared) }, { text: ([, { help }]) => help, tone: "faint" }],
    isReference: true,
  });
  const isFlag = ([, { positional }]: [string, Arg]): number => Number(!positional);
  usage.setItems(Object.entries(args).sort((one, other) => isFlag(one) - isFlag(other)));
  return usage;
}

/** A question about an action's arguments. */
interface Prompt {
  action: Action;
  help: string;
  field: TextField;
  /** The answers to choose from, which the field filters. */
  choices?: List<string>;
  /** All the arguments so far, with this answer. */
  read(answer: string): Values;
}

/** Finds any action or binding, and runs it on the pane that the palette was opened over. */
class Palette extends Manager {
  private readonly search = new TextField("Run:", "search, or type a command such as rename-tab build");
  private readonly entries = new List<Entry>({
    columns: [
      { text: ({ title }) => title, widest: 26 },
      { text: ({ keys }) => keys[0] ?? "", tone: "name", searched: true, widest: 14 },
      { text: ({ summary }) => summary, tone: "faint", searched: true },
    ],
    bonus: ({ isMinor }) => (isMinor ? -MINOR_PENALTY : 0),
  });
  /** Set while the field holds an action and its arguments, and not words to search for. */
  private typed: { action: Action; rest: string; usage: List<[string, Arg]> } | undefined;
  /** What is to be remembered if it runs. */
  private chosen: string | undefined;
  private prompt: Prompt | undefined;

  constructor(host: PluginHost) {
    super(host, "Command Palette");
    const { action: name } = host.configuration;
    if (name !== undefined) this.attempt(() => this.openOn(requireAction(name)));
  }

  /** It never runs the action unasked, since a layout can give a plugin its settings. */
  private openOn(action: Action): void {
    if (nextMissing(action, {})) this.proceed(action, {});
    else this.search.text = action.name;
    this.entries.filter(this.search.text);
  }

  protected override receive(event: PluginEvent): void {
    if (event.type === "ClientUpdate") this.entries.setItems(entriesOf(event.data, this.host.recentCommands()));
  }

  protected override edited(): void {
    this.prompt?.choices?.filter(this.prompt.field.text);
    if (this.prompt) return;
    this.entries.filter(this.search.text);
    const command = splitCommand(this.search.text);
    this.typed = command && !this.isSearch(command) ? { ...command, usage: usageList(command.action) } : undefined;
  }

  /**
   * Words that the action would refuse may find a binding, as `new-pane right` does. And `paste buffer` is on its way to
   * `paste-buffer`, and no text to paste.
   */
  private isSearch({ action, rest }: { action: Action; rest: string }): boolean {
    if (!this.entries.selected || /(?:^|\s)-|["']/.test(rest)) return false;
    const joined = `${action.name}-${rest.trim().replaceAll(" ", "-")}`;
    if (rest !== "" && !action.name.includes("-") && this.entries.selected.title.startsWith(joined)) return true;
    try {
      readLine(action, rest);
      return false;
    } catch {
      return true;
    }
  }

  protected page(): Page {
    if (this.prompt) return this.promptPage(this.prompt);
    const close: PageKey = { keys: CANCEL_KEYS, label: "Close", run: () => this.cancel() };
    const tmux = translateTmux(this.search.text);
    if (tmux) {
      const text = `tmux's ${tmux.name} is ${tmux.action.name} here. ${tmux.action.summary}`;
      const use: PageKey = { keys: ["Enter", "Tab"], label: "Use it", run: () => this.setLine(tmux.line) };
      return { top: [this.search, [], ...this.ink.wrap(text, this.columns)], keys: [use, close] };
    }
    if (this.typed) {
      const { action, rest, usage } = this.typed;
      const run = (): unknown => this.choose({ title: this.search.text.trim(), runs: action, rest });
      return {
        top: [this.search, [], ...this.ink.wrap(action.summary, this.columns)],
        body: usage,
        keys: [{ keys: ["Enter"], label: "Run", run }, close],
      };
    }
    const entry = this.entries.selected;
    const action = entry && "args" in entry.runs ? entry.runs : undefined;
    const summary = this.ink.wrap(entry?.summary ?? "", this.columns);
    const argumentKeys: PageKey[] =
      action && Object.keys(action.args).length > 0
        ? [{ keys: ["Tab"], label: "Arguments", run: () => this.setLine(`${entry!.title} `) }]
        : [];
    return {
      top: [this.search],
      body: this.entries,
      bottom: [
        ...Array.from({ length: DETAIL_ROWS }, (_, row) => summary[row] ?? []),
        [this.ink.text(entry?.keys.join(",  ") ?? "", "name")],
      ],
      keys: [{ keys: ["Enter"], label: "Run", run: () => entry && this.choose(entry) }, close, ...argumentKeys],
    };
  }

  private promptPage({ action, help, field, choices, read }: Prompt): Page {
    const back = (): void => {
      this.prompt = undefined;
    };
    return {
      top: [[this.ink.text(action.name, "name")], ...this.ink.wrap(help, this.columns, "faint"), [], field],
      body: choices,
      keys: [
        { keys: ["Enter"], label: "Go on", run: () => this.proceed(action, read(choices?.selected ?? field.text)) },
        this.chosen
          ? { keys: CANCEL_KEYS, label: "Back", run: back }
          : { keys: CANCEL_KEYS, label: "Close", run: () => this.cancel() },
      ],
    };
  }

  private choose({ title, runs, rest = "" }: Pick<Entry, "title" | "runs" | "rest">): unknown {
    this.chosen = title;
    if (!("args" in runs)) return this.leaveAndRun(() => runs);
    return andThen(this.host.command("GetSessionEnvironmentVariables"), ({ HOME }) =>
      this.proceed(runs, readLine(runs, rest, HOME)),
    );
  }

  private setLine(line: string): void {
    this.search.text = line;
    this.edited();
  }

  private cancel(): unknown {
    this.chosen = undefined;
    return this.leaveAndRun(() => []);
  }

  private remember(line: string): void {
    const recent = this.host.recentCommands();
    recent.splice(0, recent.length, ...[...new Set([line, ...recent])].slice(0, MAX_RECENT));
  }

  /** Asks for the next argument that is required, or else runs the action. */
  private proceed(action: Action, values: Values): unknown {
    const missing = nextMissing(action, values);
    if (!missing) return this.leaveAndRun((paneId) => [callFor(action, values, paneId)]);
    const [name, declared] = missing;
    const choices = declared.choices && new List<string>({ columns: [{ text: (choice) => choice }] });
    choices?.setItems(declared.choices ?? []);
    this.prompt = {
      action,
      help: declared.help,
      field: new TextField(`${flagName(name)}:`),
      choices,
      read: (answer) => ({ ...values, [name]: readAnswer(name, declared, answer) }),
    };
    return undefined;
  }

  private leaveAndRun(callsFor: (paneId: string | undefined) => readonly ActionCall[]): Promise<void> {
    if (this.chosen) this.remember(this.chosen);
    return this.returnAndRun(callsFor);
  }
}

export function start(host: PluginHost): Plugin {
  return new Palette(host);
}
