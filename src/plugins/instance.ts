import type { Key } from "../input/key.ts";
import type { Size } from "../layout/rect.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import { messageOf, type UserError } from "../protocol/errors.ts";
import type { PaneScreen } from "../session/pane-screen.ts";
import type { Client, Pane } from "../session/state.ts";
import type { Box, Plugin, PluginEvent, PluginEvents, PluginHost } from "./api.ts";
import { unavailable } from "./builtin/unavailable.ts";
import { loadPlugin } from "./load.ts";
import { isSameState } from "./state-events.ts";

export interface PluginServices {
  createScreen(size: Size): PaneScreen;
  run(client: Client, calls: readonly ActionCall[]): void;
  report(error: unknown): void;
}

/** Wipes the screen and keeps long rows from wrapping into the next. */
const BLANK_PAGE = "\x1b[m\x1b[?7l\x1b[?25l\x1b[H\x1b[2J";

/** One plugin, drawing in one pane for one client. If it throws, the pane shows why and nothing else is harmed. */
export class Instance {
  screen: PaneScreen | undefined;
  plugin: Plugin;
  private readonly host: PluginHost;
  private readonly subscribed = new Set<keyof PluginEvents>();
  private readonly lastSent = new Map<keyof PluginEvents, unknown>();
  private stale = true;

  constructor(
    private readonly services: PluginServices,
    readonly pane: Pane,
    client: Client,
    refusal?: UserError,
  ) {
    if (pane.program.kind !== "plugin") throw new Error(`Pane ${pane.id} is not a plugin.`);
    const { url, configuration } = pane.program;
    this.host = {
      paneId: pane.id,
      configuration,
      subscribe: (...types) => {
        for (const type of types) this.subscribed.add(type);
      },
      run: (...calls) => services.run(client, calls),
      setSelectable: (selectable) => {
        pane.selectable = selectable;
      },
    };
    try {
      if (refusal) throw refusal;
      this.plugin = loadPlugin(url, Object.keys(client.config.aliases))(this.host);
    } catch (error) {
      this.plugin = this.standIn(error);
    }
  }

  /** Returns whether the plugin now wants to be drawn. */
  send(event: PluginEvent): boolean {
    if (this.subscribed.has(event.type) && this.ask((plugin) => plugin.update(event))) this.stale = true;
    return this.stale;
  }

  /** Sends those of the state events that say something new. */
  tell(events: readonly PluginEvent[]): void {
    for (const event of events) {
      if (!this.subscribed.has(event.type)) continue;
      if (this.lastSent.has(event.type) && isSameState(this.lastSent.get(event.type), event.data)) continue;
      this.lastSent.set(event.type, event.data);
      this.send(event);
    }
  }

  box(room: Size): Box | undefined {
    return this.ask(({ overlay }) => overlay?.box(room));
  }

  wantsKey(key: Key, isTyped: boolean): boolean {
    return this.ask(({ overlay }) => overlay?.wantsKey(key, isTyped) === true);
  }

  draw({ columns, rows }: Size): void {
    this.screen ??= this.services.createScreen({ columns, rows });
    const { terminal } = this.screen;
    const resized = terminal.columns !== columns || terminal.rows !== rows;
    if (!resized && !this.stale) return;
    if (resized) terminal.resize(columns, rows);
    const text = this.ask((plugin) => plugin.render({ columns, rows }));
    terminal.writeText(BLANK_PAGE + text.split("\n", rows).join("\r\n"));
    this.stale = false;
  }

  private ask<Answer>(question: (plugin: Plugin) => Answer): Answer {
    try {
      return question(this.plugin);
    } catch (error) {
      this.plugin = this.standIn(error);
      return question(this.plugin);
    }
  }

  private standIn(error: unknown): Plugin {
    this.services.report(error);
    this.subscribed.clear();
    this.stale = true;
    return unavailable(this.host, messageOf(error), this.pane.attributes.borderless === true);
  }
}
