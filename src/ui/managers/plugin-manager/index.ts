import { arg, checkArgs } from "../../../actions/core/arg.ts";
import { failed, invalid } from "../../../base/errors.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { EventPayload } from "../../../plugins/api/registry.ts";
import { TextField } from "../../kit/field.ts";
import type { PageKey } from "../../kit/footer.ts";
import type { Page } from "../../kit/frame.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";

type SessionInfo = EventPayload<"SessionUpdate">["live"][number];

type Row = SessionInfo["plugins"][number] & { place: string; isBar: boolean };

interface LoadForm {
  url: TextField;
  settings: TextField;
  focus: TextField;
  inBackground: boolean;
}

const SETTINGS_ARGS = { settings: arg.pairs({ help: "", positional: true }) };

function rowsOf({ plugins, tabs, panes }: SessionInfo): Row[] {
  return plugins.map((plugin) => {
    for (const { tabPosition, panes: inTab } of panes) {
      const pane = inTab.find(({ paneId }) => paneId === plugin.paneId);
      if (pane)
        return { ...plugin, place: pane.isHidden ? "hidden" : tabs[tabPosition]!.name, isBar: !pane.isSelectable };
    }
    return { ...plugin, place: "background", isBar: false };
  });
}

/** Lists the session's plugins, in a tab or not, and loads more. */
class PluginManager extends Manager {
  private readonly search = new TextField("Plugin:", "type to filter");
  private readonly plugins = new List<Row>({
    columns: [
      { title: "URL", text: ({ url }) => url },
      { title: "Where", text: ({ place }) => place, tone: "name", searched: true },
      { title: "Pane", text: ({ paneId }) => paneId, tone: "faint", searched: true },
    ],
    identity: ({ paneId }) => paneId,
  });
  private form: LoadForm | undefined;

  constructor(host: PluginHost) {
    super(host, "Plugin Manager");
    host.subscribe("SessionUpdate");
  }

  protected override receive(event: PluginEvent): void {
    const current = event.type === "SessionUpdate" && event.data.live.find(({ isCurrent }) => isCurrent);
    if (current) this.plugins.setItems(rowsOf(current));
  }

  protected override edited(): void {
    this.plugins.filter(this.search.text);
  }

  protected page(): Page {
    if (this.form) return this.formPage(this.form);
    const row = this.plugins.selected;
    const settings = Object.entries(row?.configuration ?? {}).map(([name, value]) => `${name}=${value}`);
    const onRow: PageKey[] = row
      ? [
          { keys: ["Enter"], label: "Focus", run: () => this.focus(row) },
          { keys: ["Tab"], label: "Reload", run: () => this.reload(row) },
          { keys: ["Delete"], label: "Close", run: () => this.askToClose(row) },
        ]
      : [];
    return {
      top: [this.search],
      body: this.plugins,
      bottom: [[this.ink.text(settings.join(", "), "faint")]],
      keys: [
        ...onRow,
        { keys: ["Ctrl a"], label: "Load", run: () => this.openForm() },
        { keys: CANCEL_KEYS, label: "Leave", run: () => this.leave() },
      ],
    };
  }

  private formPage(form: LoadForm): Page {
    const { ink } = this;
    const { url, settings, focus, inBackground } = form;
    const revise = (changes: Partial<LoadForm> | undefined) => (): void => {
      this.form = changes && { ...form, ...changes };
    };
    const where = [ink.text("Runs: ", "title"), ink.text(inBackground ? "in the background" : "in a floating pane")];
    return {
      top: [[ink.text("Load a plugin", "name")], [], url, settings, where],
      focus,
      keys: [
        { keys: ["Enter"], label: "Load", run: () => this.load(form) },
        {
          keys: ["Tab", "Shift Tab", "Down", "Up"],
          label: "Next field",
          run: revise({ focus: focus === url ? settings : url }),
        },
        { keys: ["Ctrl l"], label: inBackground ? "Pane" : "Background", run: revise({ inBackground: !inBackground }) },
        { keys: CANCEL_KEYS, label: "Back", run: revise(undefined) },
      ],
    };
  }

  private openForm(): void {
    const url = new TextField("URL:", "file:PATH, https://..., or an alias");
    this.form = {
      url,
      settings: new TextField("Settings:", "name=value,other=value"),
      focus: url,
      inBackground: false,
    };
  }

  private async load({ url: urlField, settings, inBackground }: LoadForm): Promise<void> {
    const url = urlField.text.trim();
    if (url === "") throw invalid("Give the plugin's URL.");
    const configuration = checkArgs(SETTINGS_ARGS, { settings: settings.text }).settings as Record<string, string>;
    await this.host.command("LoadNewPlugin", { url, configuration, inBackground, skipCache: true });
    this.form = undefined;
    this.say(`Started ${url}.`);
  }

  private async focus({ paneId, isBar }: Row): Promise<void> {
    if (isBar) throw failed("A bar cannot take the focus.");
    if (paneId === this.host.paneId) return;
    await this.host.command("ShowPaneWithId", { paneId, floating: true, focus: true });
    await this.leave();
  }

  private async reload({ paneId, url }: Row): Promise<void> {
    await this.host.command("ReloadPlugin", paneId);
    this.say(`Reloaded ${url}.`);
  }

  private askToClose({ paneId, url }: Row): void {
    this.confirm(`Close ${url}?`, () => this.host.command("ClosePluginPane", paneId));
  }
}

export function start(host: PluginHost): Plugin {
  return new PluginManager(host);
}
