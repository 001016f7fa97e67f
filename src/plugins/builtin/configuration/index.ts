import { defaultKeymap } from "../../../config/default-keys.ts";
import type { Keymap } from "../../../config/keymap.ts";
import { MODES, type Mode, modeTitle } from "../../../config/modes.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import type { App, AppEvent, AppHost } from "../../api.ts";
import { TextField } from "../kit/field.ts";
import type { PageKey } from "../kit/footer.ts";
import type { Page } from "../kit/frame.ts";
import { List } from "../kit/list.ts";
import { Manager } from "../kit/manager.ts";
import { CANCEL_KEYS } from "../kit/page.ts";
import { switchTo } from "../kit/shortcuts.ts";
import { baseModeOf, keysOf, leaderOf, MODIFIERS, PRESETS, type Scheme, schemeOf, withLeader } from "./scheme.ts";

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
  /** The keys that it was begun from, which may be saved ones. */
  origin: Keymap;
  /** Set once the preset has been touched. */
  baseMode?: Mode;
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

  protected override receive({ type }: AppEvent): void {
    if (type === "mode") this.showRows();
  }

  protected page(): Page {
    const { ink, rebinding } = this;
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
      ? [{ keys: ["Enter"], label: "Save and start", run: () => this.finishWizard() }]
      : [
          { keys: ["a"], label: "Apply", run: () => this.commit(false) },
          { keys: ["s"], label: "Save", run: () => this.commit(true) },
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

  private chosen(): Draft {
    const keys = this.mode?.keys ?? defaultKeymap();
    return this.draft ?? { scheme: schemeOf(keys), keys, origin: keys };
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
    if (row.part === "preset") this.revise({ baseMode: baseModeOf(scheme.preset) });
  }

  private rebind(action: ActionCall, typed: string): void {
    const { keys, baseMode = this.mode?.baseMode ?? "normal" } = this.chosen();
    this.revise({ keys: withLeader(keys, baseMode, action, typed) });
    this.rebinding = undefined;
  }

  /** Names every key, whichever preset lies under them. Only those that differ are kept or written. */
  private async commit(save: boolean): Promise<void> {
    const { scheme, keys, origin, baseMode } = this.chosen();
    const others = [origin, this.mode?.keys ?? origin, ...PRESETS.map((preset) => defaultKeymap(preset))];
    const bind = MODES.flatMap((mode) => [...keys[mode]].map(([key, actions]) => ({ mode, key, actions })));
    const unbind = MODES.flatMap((mode) =>
      others.flatMap((other) =>
        [...other[mode].keys()].filter((key) => !keys[mode].has(key)).map((key) => ({ mode, key })),
      ),
    );
    const config = baseMode && `keybind_preset "${scheme.preset}"\ndefault_mode "${baseMode}"`;
    this.isApplied = true;
    await this.host.command("RebindKeys", { bind, unbind, config, save });
    this.say(save ? "Saved in the config file." : "Applied until you detach.");
  }

  private async finishWizard(): Promise<void> {
    await this.commit(true);
    await this.leave();
  }

  private askToLeave(): unknown {
    const close = (): unknown => this.leave();
    return this.isApplied || this.isWizard ? close() : this.confirm("Close without applying the changes?", close);
  }
}

export function start(host: AppHost): App {
  return new Configuration(host, "Configuration");
}
