import { ACTIONS } from "../../../actions/registry.ts";
import type { ModeInfo, Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import { describeBinding } from "../../kit/binding-label.ts";
import { TextField } from "../../kit/field.ts";
import type { Page } from "../../kit/frame.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { type Route, routeLabel, routesOf } from "../../kit/routes.ts";

interface Row {
  keys: string;
  does: string;
  summary: string;
}

/** The prefix's keys come first, and of those the ones with no Ctrl or Alt. */
function rankOf({ mode, keys }: Route): number {
  return mode !== "tmux" ? 2 : Number(/^(?:Ctrl|Alt) /.test(keys?.at(-1) ?? ""));
}

/** A key that does the same in the base mode is listed only there. */
function rowsOf(info: ModeInfo): Row[] {
  const isShared = ({ mode, keys, actions }: Route): boolean =>
    mode !== info.baseMode && Bun.deepEquals(info.keys[info.baseMode].get(keys?.at(-1) ?? ""), actions);
  return routesOf(info)
    .filter((route) => route.keys && route.actions.length > 0 && !isShared(route))
    .toSorted((one, other) => rankOf(one) - rankOf(other))
    .map((route) => ({
      keys: routeLabel(route),
      does: describeBinding(route.actions),
      summary: ACTIONS.get(route.actions[0]!.name)?.summary ?? "",
    }));
}

/** Lists the keys that are bound, and what each does. */
class KeyList extends Manager {
  private readonly search = new TextField("Find:", "type to search keys and actions");
  private readonly rows = new List<Row>({
    columns: [
      { text: ({ keys }) => keys, tone: "name", widest: 24 },
      { text: ({ does }) => does, searched: true, widest: 34 },
      { text: ({ summary }) => summary, tone: "faint", searched: true },
    ],
  });

  protected override receive(event: PluginEvent): void {
    if (event.type === "ClientUpdate") this.rows.setItems(rowsOf(event.data));
  }

  protected override edited(): void {
    this.rows.filter(this.search.text);
  }

  protected page(): Page {
    const summary = this.ink.wrap(this.rows.selected?.summary ?? "", this.columns);
    return {
      top: [this.search],
      body: this.rows,
      bottom: [summary[0] ?? [], summary[1] ?? []],
      keys: [{ keys: [...CANCEL_KEYS, "Enter"], label: "Close", run: () => this.leave() }],
    };
  }
}

export function start(host: PluginHost): Plugin {
  return new KeyList(host, "Keys");
}
