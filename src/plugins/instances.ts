import type { Size } from "../layout/rect.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import { failed, messageOf } from "../protocol/errors.ts";
import type { Arrangement } from "../session/arrangement.ts";
import type { PaneScreen } from "../session/pane-screen.ts";
import type { Client, Pane, PaneId, Session } from "../session/state.ts";
import type { Plugin, PluginEvent, PluginEvents, PluginHost } from "./api.ts";
import { BUILTIN_PLUGINS } from "./builtin/index.ts";
import { isSameState, stateEvents } from "./state-events.ts";

export interface PluginServices {
  createScreen(size: Size): PaneScreen;
  run(client: Client, calls: readonly ActionCall[]): void;
  report(error: unknown): void;
}

/** Wipes the screen and keeps long rows from wrapping into the next. */
const BLANK_PAGE = "\x1b[m\x1b[?7l\x1b[?25l\x1b[H\x1b[2J";

/** One plugin, drawing in one pane for one client. If it throws, the pane shows why and nothing else is harmed. */
class Instance {
  screen: PaneScreen | undefined;
  private plugin: Plugin | undefined;
  private failure = "";
  private readonly subscribed = new Set<keyof PluginEvents>();
  private readonly lastSent = new Map<keyof PluginEvents, unknown>();
  private stale = true;

  constructor(
    private readonly services: PluginServices,
    pane: Pane,
    client: Client,
  ) {
    if (pane.program.kind !== "plugin") return;
    const { url, configuration } = pane.program;
    const host: PluginHost = {
      configuration,
      subscribe: (...types) => {
        for (const type of types) this.subscribed.add(type);
      },
      run: (...calls) => services.run(client, calls),
      setSelectable: (selectable) => {
        pane.selectable = selectable;
      },
    };
    this.guard(() => {
      const name = url.replace(/^(zellij|girih):/, "");
      if (!Object.hasOwn(BUILTIN_PLUGINS, name)) throw failed(`There is no plugin at ${url}.`);
      this.plugin = BUILTIN_PLUGINS[name]!(host);
    });
  }

  /** Returns whether the plugin now wants to be drawn. */
  send(event: PluginEvent): boolean {
    if (this.subscribed.has(event.type)) {
      this.guard(() => {
        if (this.plugin?.update(event)) this.stale = true;
      });
    }
    return this.stale;
  }

  sendIfChanged(event: PluginEvent): void {
    if (!this.subscribed.has(event.type)) return;
    if (this.lastSent.has(event.type) && isSameState(this.lastSent.get(event.type), event.data)) return;
    this.lastSent.set(event.type, event.data);
    this.send(event);
  }

  draw({ columns, rows }: Size): void {
    this.screen ??= this.services.createScreen({ columns, rows });
    const { terminal } = this.screen;
    const resized = terminal.columns !== columns || terminal.rows !== rows;
    if (!resized && !this.stale) return;
    if (resized) terminal.resize(columns, rows);
    let text = "";
    this.guard(() => {
      text = this.plugin?.render({ columns, rows }) ?? "";
    });
    const page = this.plugin ? text.split("\n", rows).join("\r\n") : `\x1b[?7h\x1b[31m${this.failure}`;
    terminal.writeText(BLANK_PAGE + page);
    this.stale = false;
  }

  private guard(run: () => void): void {
    try {
      run();
    } catch (error) {
      this.services.report(error);
      this.plugin = undefined;
      this.failure = messageOf(error).replace(/[\x00-\x1f\x7f-\x9f]/g, " ");
      this.stale = true;
    }
  }
}

/** The running plugins of a session. Instances start when a client first needs them. */
export class PluginInstances {
  private readonly byPane = new Map<PaneId, Map<Client, Instance>>();

  constructor(private readonly services: PluginServices) {}

  /** Starts a plugin before anyone sees it, since it says on starting whether its pane can be selected. */
  start(pane: Pane, client: Client): void {
    this.instanceFor(pane, client);
  }

  closePane(pane: Pane): void {
    this.byPane.delete(pane.id);
  }

  forgetClient(client: Client): void {
    for (const instances of this.byPane.values()) instances.delete(client);
  }

  screenOf(pane: Pane, client: Client): PaneScreen | undefined {
    return this.byPane.get(pane.id)?.get(client)?.screen;
  }

  /** Returns whether the plugin now wants to be drawn. */
  send(pane: Pane, client: Client, event: PluginEvent): boolean {
    return this.instanceFor(pane, client).send(event);
  }

  /** Tells the plugins that a client can see what has changed, and lets them draw. */
  refresh(session: Session, client: Client, arrangement: Arrangement): void {
    let events: PluginEvent[] | undefined;
    for (const { pane, shown, inner } of arrangement.slots.values()) {
      if (pane.program.kind !== "plugin" || !shown || inner.columns === 0 || inner.rows === 0) continue;
      const instance = this.instanceFor(pane, client);
      events ??= stateEvents(session, client, arrangement);
      for (const event of events) instance.sendIfChanged(event);
      instance.draw(inner);
    }
  }

  private instanceFor(pane: Pane, client: Client): Instance {
    const instances = this.byPane.getOrInsertComputed(pane.id, () => new Map());
    return instances.getOrInsertComputed(client, () => new Instance(this.services, pane, client));
  }
}
