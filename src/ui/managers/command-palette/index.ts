import { type Arg, flagName } from "../../../actions/core/arg.ts";
import type { Action } from "../../../actions/core/define.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import { TextField } from "../../kit/field.ts";
import type { PageKey } from "../../kit/footer.ts";
import type { Page } from "../../kit/frame.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { callFor, nextMissing, readAnswer, readLine, usageOf, type Values } from "./arguments.ts";
import { type Entry, entriesOf } from "./entries.ts";

const DETAIL_ROWS = 2;

/** A question about an action's arguments. */
interface Prompt {
  action: Action;
  help: string;
  field: TextField;
  /** The answers to choose from, which the field filters. */
  choices?: List<string>;
  /** Shown for reference. */
  usage?: List<[string, Arg]>;
  /** All the arguments so far, with this answer. */
  read(answer: string): Values;
}

/** Finds any action or binding, and runs it on the pane that the palette was opened over. */
class Palette extends Manager {
  private readonly search = new TextField("Run:", "type to search actions and keys");
  private readonly entries = new List<Entry>({
    columns: [
      { text: ({ title }) => title, widest: 30 },
      { text: ({ keys }) => keys[0] ?? "", tone: "name", searched: true, widest: 18 },
      { text: ({ summary }) => summary, tone: "faint", searched: true },
    ],
  });
  private prompt: Prompt | undefined;
  private isLeaving = false;

  protected override receive(event: PluginEvent): void {
    if (event.type === "ClientUpdate") this.entries.setItems(entriesOf(event.data));
  }

  protected override edited(): void {
    if (this.prompt) this.prompt.choices?.filter(this.prompt.field.text);
    else this.entries.filter(this.search.text);
  }

  protected page(): Page {
    if (this.prompt) return this.promptPage(this.prompt);
    const entry = this.entries.selected;
    const action = entry && "args" in entry.runs ? entry.runs : undefined;
    const summary = this.ink.wrap(entry?.summary ?? "", this.columns);
    const argumentKeys: PageKey[] =
      action && Object.keys(action.args).length > 0
        ? [{ keys: ["Tab"], label: "Arguments", run: () => this.askForLine(action) }]
        : [];
    return {
      top: [this.search],
      body: this.entries,
      bottom: [
        ...Array.from({ length: DETAIL_ROWS }, (_, row) => summary[row] ?? []),
        [this.ink.text(entry?.keys.join(",  ") ?? "", "name")],
      ],
      keys: [
        { keys: ["Enter"], label: "Run", run: () => entry && this.choose(entry) },
        { keys: CANCEL_KEYS, label: "Close", run: () => this.leaveAndRun(() => []) },
        ...argumentKeys,
      ],
    };
  }

  private promptPage({ action, help, field, choices, usage, read }: Prompt): Page {
    const back = (): void => {
      this.prompt = undefined;
    };
    return {
      top: [[this.ink.text(action.name, "name")], ...this.ink.wrap(help, this.columns, "faint"), [], field],
      body: choices ?? usage,
      keys: [
        { keys: ["Enter"], label: "Go on", run: () => this.proceed(action, read(choices?.selected ?? field.text)) },
        { keys: CANCEL_KEYS, label: "Back", run: back },
      ],
    };
  }

  private choose({ runs }: Entry): unknown {
    return "args" in runs ? this.proceed(runs, {}) : this.leaveAndRun(() => runs);
  }

  private askForLine(action: Action): void {
    const usage = new List<[string, Arg]>({
      columns: [
        { text: ([name, declared]) => usageOf(name, declared) },
        { text: ([, { help }]) => help, tone: "faint" },
      ],
    });
    usage.setItems(Object.entries(action.args));
    const field = new TextField("Arguments:", "as on the command line");
    this.prompt = { action, help: action.summary, field, usage, read: (line) => readLine(action, line) };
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

  /** Going back to the last pane also puts the floating layer as it was: shown if that pane floats, else hidden. */
  private async leaveAndRun(callsFor: (paneId: string | undefined) => readonly ActionCall[]): Promise<void> {
    if (this.isLeaving) return;
    this.isLeaving = true;
    const { host } = this;
    try {
      host.command("RunActions", [{ name: "focus-last-pane" }]);
      const asked = host.command("GetFocusedPaneInfo");
      // Waiting when there is no need would let the next key arrive before the action has run.
      const { paneId } = asked instanceof Promise ? await asked : asked;
      const calls = callsFor(paneId === host.paneId ? undefined : paneId);
      host.command("RunActions", [{ name: "close-pane", args: { paneId: host.paneId } }, ...calls]);
    } finally {
      this.isLeaving = false;
    }
  }
}

export function start(host: PluginHost): Plugin {
  return new Palette(host, "Command Palette");
}
