import { printable } from "../../../base/printable.ts";
import { combine } from "../../../config/combine.ts";
import type { SavePreview } from "../../../config/edit/line-changes.ts";
import type { Keymap } from "../../../config/keys/keymap.ts";
import { type Mode, modeTitle } from "../../../config/keys/modes.ts";
import type { ConfigLayer } from "../../../config/layer.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import { TextField } from "../../kit/field.ts";
import type { PageKey } from "../../kit/footer.ts";
import type { Page } from "../../kit/frame.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { Prose } from "../../kit/prose.ts";
import { switchTo } from "../../kit/shortcuts.ts";
import {
  baseModeOf,
  changeOver,
  keysOf,
  leaderOf,
  MODIFIERS,
  PRESETS,
  type Scheme,
  schemeOf,
  withLeader,
} from "./scheme.ts";

type Row = { label: string; help: string } & ({ part: keyof Scheme } | { action: ActionCall });

const SCHEME_ROWS: readonly Row[] = [
  {
    label: "Preset",
    part: "preset",
    help: "default: each mode has its key, at all times. unlock-first: programs get those keys, until you unlock.",
  },
  { label: "Mode modifier", part: "primary", help: "Held to enter a mode. Super needs the kitty keyboard protocol." },
  {
    label: "Quick modifier",
    part: "secondary",
    help: "Held to open a pane or move the focus, with no mode. Shells need many Ctrl keys.",
  },
];
const LED_MODES: readonly Mode[] = ["locked", "pane", "tab", "resize", "move", "scroll", "session", "tmux"];
const LEADER_ROWS: readonly Row[] = [
  ...LED_MODES.map((mode) => ({
    label: `${modeTitle(mode)} mode`,
    action: switchTo(mode),
    help: "The key that enters this mode and leaves it again.",
  })),
  { label: "Quit", action: { name: "quit" }, help: "The key that ends the session." },
];
const HELP_ROWS = 2;

/** What has been chosen, applied or not. */
interface Draft {
  scheme: Scheme;
  keys: Keymap;
  /** The config that it was begun from. */
  origin: readonly ConfigLayer[];
  /** Set if the preset has changed. */
  baseMode: Mode | undefined;
}

/** Chooses a preset, its modifiers and the keys of the modes, for this client or for good. */
class Configuration extends Manager {
  private readonly isWizard = this.host.configuration.is_setup_wizard === "true";
  private readonly rows = new List<Row>({
    columns: [{ text: ({ label }) => label }, { text: (row) => this.settingIn(row), tone: "name" }],
  });
  private draft: Draft | undefined;
  private isApplied = true;
  private rebinding: { action: ActionCall; field: TextField } | undefined;

  /** The lines that a save would change, while the user looks them over. */
  private review: { preview: SavePreview; body: Prose } | undefined;

  protected override receive({ type }: PluginEvent): void {
    if (type !== "ClientUpdate") return;
    if (this.isApplied) this.draft = undefined;
    this.showRows();
  }

  protected page(): Page {
    const { ink, rebinding, review } = this;
    if (review) return this.reviewPage(review.preview, review.body);
    const title = this.isWizard ? "Welcome to girih. Choose your keys." : "Keys";
    const heading = [ink.text(title, "title"), ink.text(this.isApplied ? "" : "  not applied yet", "faint")];
    if (rebinding) {
      const cancel = (): void => {
        this.rebinding = undefined;
      };
      return {
        top: [heading, [], rebinding.field],
        keys: [
          { keys: ["Enter"], label: "Set", run: () => this.rebind(rebinding.action, rebinding.field.text) },
          { keys: CANCEL_KEYS, label: "Back", run: cancel },
        ],
      };
    }
    const help = ink.wrap(this.rows.selected?.help ?? "", this.columns, "faint");
    const finishing: PageKey[] = this.isWizard
      ? [{ keys: ["Enter"], label: "Save and start", run: () => this.preview() }]
      : [
          { keys: ["a"], label: "Apply", run: () => this.apply() },
          { keys: ["s"], label: "Save", run: () => this.preview() },
        ];
    return {
      top: [heading],
      body: this.rows,
      bottom: Array.from({ length: HELP_ROWS }, (_, row) => help[row] ?? []),
      keys: [
        {
          keys: this.isWizard ? ["Right", "Space"] : ["Enter", "Right", "Space"],
          label: "Change",
          run: () => this.change(1),
        },
        { keys: ["Left"], run: () => this.change(-1) },
        ...finishing,
        { keys: CANCEL_KEYS, label: this.isWizard ? "Skip" : "Close", run: () => this.askToLeave() },
      ],
    };
  }

  private reviewPage({ file, refusal }: SavePreview, body: Prose): Page {
    const back = (): void => {
      this.review = undefined;
    };
    const saving: PageKey[] = refusal ? [] : [{ keys: ["Enter", "y"], label: "Save", run: () => this.save() }];
    return {
      top: this.ink.wrap(refusal ?? `Change these lines of ${file}?`, this.columns, refusal ? "bad" : "title"),
      body,
      keys: [...saving, { keys: [...CANCEL_KEYS, "n"], label: "Back", run: back }],
    };
  }

  private chosen(): Draft {
    if (this.draft) return this.draft;
    const origin = this.layers();
    this.draft = { scheme: schemeOf(origin), keys: combine(origin).keys, origin, baseMode: undefined };
    return this.draft;
  }

  private layers(): ConfigLayer[] {
    const { shared, own } = this.host.settings().layers();
    return [...shared, ...own];
  }

  private settingIn(row: Row): string {
    const { scheme, keys } = this.chosen();
    return "part" in row ? `‹ ${scheme[row.part]} ›` : (leaderOf(keys, row.action) ?? "none");
  }

  private showRows(): void {
    this.rows.setItems(this.isWizard ? SCHEME_ROWS : [...SCHEME_ROWS, ...LEADER_ROWS]);
  }

  private revise(changes: Partial<Draft>): void {
    this.draft = { ...this.chosen(), ...changes };
    this.isApplied = false;
    this.showRows();
  }

  private change(step: 1 | -1): void {
    const row = this.rows.selected;
    if (!row) return;
    if ("action" in row) {
      const hint = `now ${this.settingIn(row)}; type a key's name, such as Ctrl a`;
      this.rebinding = { action: row.action, field: new TextField(`${row.label}:`, hint) };
      return;
    }
    const { scheme: before, origin } = this.chosen();
    const choices: readonly string[] = row.part === "preset" ? PRESETS : MODIFIERS;
    const scheme = { ...before, [row.part]: choices.at((choices.indexOf(before[row.part]) + step) % choices.length) };
    // The two cannot be the same, so they change places.
    if (scheme.primary === scheme.secondary && row.part !== "preset")
      scheme[row.part === "primary" ? "secondary" : "primary"] = before[row.part];
    this.revise({ scheme, keys: keysOf(scheme, origin) });
    this.revise({ baseMode: scheme.preset === schemeOf(origin).preset ? undefined : baseModeOf(scheme.preset) });
  }

  private rebind(action: ActionCall, typed: string): void {
    const { keys, baseMode = this.mode?.baseMode ?? "normal" } = this.chosen();
    this.revise({ keys: withLeader(keys, baseMode, action, typed) });
    this.rebinding = undefined;
  }

  private async apply(): Promise<void> {
    this.isApplied = true;
    await this.host.settings().apply(changeOver(this.layers(), this.chosen()));
    this.say("Applied until you detach.");
  }

  /** It includes what has been applied before, and not saved. */
  private unsaved(): ReturnType<typeof changeOver> {
    const { shared } = this.host.settings().layers();
    const draft = this.chosen();
    const isNewPreset = draft.scheme.preset !== schemeOf(shared).preset;
    return changeOver(shared, { ...draft, baseMode: isNewPreset ? baseModeOf(draft.scheme.preset) : undefined });
  }

  private async preview(): Promise<void> {
    const preview = await this.host.settings().previewSave(this.unsaved());
    if (preview.changes.length === 0) return this.save();
    const body = new Prose((ink) =>
      preview.changes.map(({ kind, number, text }) => [
        ink.text(`${number}`.padStart(4), "faint"),
        ink.text(` ${kind === "added" ? "+" : "-"} ${printable(text, " ")}`, kind === "added" ? "good" : "bad"),
      ]),
    );
    this.review = { preview, body };
  }

  private async save(): Promise<void> {
    const change = this.unsaved();
    this.review = undefined;
    await this.apply();
    const backup = await this.host.settings().save(change);
    this.say(backup ? `Saved. The old file is ${backup}.` : "Saved in the config file.");
    if (this.isWizard) await this.leave();
  }

  private askToLeave(): unknown {
    const close = (): unknown => this.leave();
    return this.isApplied || this.isWizard ? close() : this.confirm("Close without applying the changes?", close);
  }
}

export function start(host: PluginHost): Plugin {
  return new Configuration(host, "Configuration");
}
