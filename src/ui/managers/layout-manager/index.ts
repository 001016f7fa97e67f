import { UserError } from "../../../base/errors.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { LayoutMetadata } from "../../../plugins/api/layout.ts";
import { TextField } from "../../kit/field.ts";
import type { PageKey } from "../../kit/footer.ts";
import type { Page } from "../../kit/frame.ts";
import type { Line } from "../../kit/line.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { Prose } from "../../kit/prose.ts";
import { choicesOf, type LayoutChoice, layoutList, outline } from "./choices.ts";

const KEEPING = [
  { label: "Terminals", keepTerminals: true, keepPlugins: false },
  { label: "Both", keepTerminals: true, keepPlugins: true },
  { label: "Plugins", keepTerminals: false, keepPlugins: true },
  { label: "Neither", keepTerminals: false, keepPlugins: false },
] as const;

const SCOPES = ["All tabs", "This tab"];

/** A layout that is about to be saved. */
interface Draft {
  layout: string;
  metadata: LayoutMetadata;
}

type Screen =
  | { kind: "search" | "manage" }
  | { kind: "apply" | "rename"; layout: LayoutChoice }
  | { kind: "save" | "import"; draft?: Draft }
  | { kind: "fault"; text: Prose };

class LayoutManager extends Manager {
  private screen: Screen = { kind: "search" };
  private readonly search = new TextField("Layout:", "type to search");
  private readonly name = new TextField("Name:", "");
  private readonly list = layoutList();
  private keeping = 0;
  private isThisTabOnly = false;
  private activeTabId: number | undefined;
  /** The layout to select when the list next comes. */
  private awaited: string | undefined;

  constructor(host: PluginHost) {
    super(host, "Layout Manager");
    host.subscribe("AvailableLayoutInfo", "TabUpdate");
  }

  override update(event: PluginEvent): boolean {
    const { screen } = this;
    // A field would flatten the layout's lines. One line is a name, once there is a layout to give it to.
    if (event.type !== "PastedText" || screen.kind !== "import" || (screen.draft && !/[\r\n{]/.test(event.data)))
      return super.update(event);
    const layout = event.data.replace(/\r\n?/g, "\n");
    this.attempt(async () => {
      screen.draft = { layout, metadata: await this.host.command("ParseLayout", layout) };
      this.say("The layout loads.");
    });
    return true;
  }

  protected override receive(event: PluginEvent): void {
    if (event.type === "TabUpdate") this.activeTabId = event.data.find(({ active }) => active)?.tabId;
    if (event.type !== "AvailableLayoutInfo") return;
    this.list.setItems(choicesOf(event.data));
    this.list.select(({ name }) => name === this.awaited);
    this.awaited = undefined;
  }

  protected override edited(): void {
    this.list.filter(this.search.text);
  }

  protected page(): Page {
    const { screen } = this;
    switch (screen.kind) {
      case "search":
      case "manage":
        return this.listPage(screen.kind === "search");
      case "apply":
        return this.applyPage(screen.layout);
      case "rename":
        return this.renamePage(screen.layout);
      case "save":
      case "import":
        return this.savePage(screen.kind === "import", screen.draft);
      case "fault":
        return { body: screen.text, keys: [this.back()] };
    }
  }

  private show(screen: Screen, name = ""): void {
    this.screen = screen;
    this.name.text = name;
  }

  private back(): PageKey {
    return { keys: CANCEL_KEYS, label: "Back", run: () => this.show({ kind: "manage" }) };
  }

  private title(text: string): Line {
    return [this.ink.text(text, "title")];
  }

  private choice(label: string, options: readonly string[], chosen: number): Line {
    return [this.ink.text(`${label} `), ...this.ink.tabs(options, chosen)];
  }

  private setSearch(text: string): void {
    this.search.text = text;
    this.edited();
  }

  private listPage(isSearching: boolean): Page {
    const layout = this.list.selected;
    const bottom = layout?.error
      ? this.ink.wrap(layout.error.split("\n")[0]!.replace(/^\/.*\/(?=[^/]*:\d+:\d+: )/, ""), this.columns, "bad")
      : outline(this.ink, layout?.metadata);
    return {
      top: [isSearching ? this.search : this.title("Manage layouts")],
      body: this.list,
      bottom,
      keys: [...(layout ? this.useKeys(layout) : []), ...(isSearching ? this.searchKeys() : this.manageKeys(layout))],
    };
  }

  private useKeys(layout: LayoutChoice): PageKey[] {
    const { error } = layout;
    if (error !== undefined) {
      const text = new Prose((ink, columns) =>
        // The quoted line and its caret are indented, and must keep their columns.
        error
          .split("\n")
          .flatMap((line) => (line.startsWith("  ") ? [[ink.text(line)]] : ink.wrap(line, columns, "bad"))),
      );
      const keys = this.screen.kind === "manage" ? ["Enter", "m"] : ["Enter"];
      return [{ keys, label: "Show why", run: () => this.show({ kind: "fault", text }) }];
    }
    const open = async (): Promise<void> => {
      await this.host.command("NewTabsWithLayoutInfo", layout);
      await this.leave();
    };
    return [
      { keys: ["Enter"], label: "Open as tabs", run: open },
      { keys: ["Alt w"], label: "Apply", run: () => this.show({ kind: "apply", layout }) },
    ];
  }

  private searchKeys(): PageKey[] {
    const manage = (): void => {
      const { selected } = this.list;
      this.setSearch("");
      this.list.select((layout) => layout === selected);
      this.show({ kind: "manage" });
    };
    return [
      { keys: ["Esc"], label: "Manage and save", run: manage },
      { keys: ["Tab"], label: "Complete", run: () => this.setSearch(this.list.selected?.name ?? this.search.text) },
      { keys: ["Ctrl c"], label: "Close", run: () => (this.search.text ? this.setSearch("") : this.leave()) },
    ];
  }

  private manageKeys(layout: LayoutChoice | undefined): PageKey[] {
    return [
      { keys: ["n"], label: "Save session", run: () => this.showSession(this.mode?.sessionName) },
      { keys: ["i"], label: "Import", run: () => this.show({ kind: "import" }) },
      ...(layout?.source === "file" ? this.fileKeys(layout) : []),
      { keys: ["/"], label: "Search", run: () => this.show({ kind: "search" }) },
      { keys: CANCEL_KEYS, label: "Close", run: () => this.leave() },
    ];
  }

  private fileKeys(layout: LayoutChoice): PageKey[] {
    const { name } = layout;
    const remove = async (): Promise<void> => {
      await this.host.command("DeleteLayout", name);
      this.say(`Deleted "${name}".`);
    };
    return [
      { keys: ["e"], label: "Edit", run: () => this.host.command("EditLayout", { name }) },
      { keys: ["r"], label: "Rename", run: () => this.show({ kind: "rename", layout }, name) },
      { keys: ["Delete"], label: "Delete", run: () => this.confirm(`Delete layout "${name}" for good?`, remove) },
    ];
  }

  private applyPage(layout: LayoutChoice): Page {
    const { keepTerminals, keepPlugins } = KEEPING[this.keeping]!;
    const apply = async (): Promise<void> => {
      const activeTabOnly = this.isThisTabOnly;
      await this.host.command("OverrideLayout", { layout, keepTerminals, keepPlugins, activeTabOnly });
      if (keepPlugins) await this.leave();
    };
    const ask = (): void =>
      this.confirm("Close the terminals that it has no place for, and all that runs in them?", apply);
    const nextKeeping = (): void => {
      this.keeping = (this.keeping + 1) % KEEPING.length;
    };
    return {
      top: [
        this.title(`Apply "${layout.name}"`),
        [],
        this.choice("Over", SCOPES, Number(this.isThisTabOnly)),
        this.choice(
          "Keep",
          KEEPING.map(({ label }) => label),
          this.keeping,
        ),
        [],
        ...this.ink.wrap(
          "Running panes that it asks for move into place. Others close unless kept.",
          this.columns,
          "faint",
        ),
      ],
      bottom: outline(this.ink, layout.metadata),
      keys: [
        { keys: ["Enter", "Alt w"], label: "Apply", run: keepTerminals ? apply : ask },
        { keys: ["a", "Tab"], label: "Over what", run: () => this.toggleScope() },
        { keys: ["t"], label: "Keep what", run: nextKeeping },
        this.back(),
      ],
    };
  }

  private toggleScope(): void {
    this.isThisTabOnly = !this.isThisTabOnly;
  }

  private renamePage({ name }: LayoutChoice): Page {
    const rename = async (): Promise<void> => {
      const newName = this.name.text.trim();
      await this.host.command("RenameLayout", { name, newName });
      this.finish(newName, `Renamed to "${newName}".`);
    };
    return {
      top: [this.title(`Rename "${name}"`), this.name],
      keys: [{ keys: ["Enter"], label: "Rename", run: rename }, this.back()],
    };
  }

  private async showSession(name: string | undefined): Promise<void> {
    // The page comes first, so that keys typed ahead go to its field.
    const screen: Screen = { kind: "save" };
    this.show(screen, name);
    const tabId = this.isThisTabOnly ? this.activeTabId : undefined;
    screen.draft = await this.host.command("DumpSessionLayout", { tabId });
  }

  private savePage(isImport: boolean, draft: Draft | undefined): Page {
    if (isImport && !draft) return { top: [this.title("Paste a layout to import it.")], keys: [this.back()] };
    const otherScope = (): Promise<void> => {
      this.toggleScope();
      return this.showSession(this.name.text);
    };
    return {
      top: isImport
        ? [this.title("Import a layout"), this.name]
        : [
            this.title("Save the session as a layout"),
            this.name,
            this.choice("From", SCOPES, Number(this.isThisTabOnly)),
          ],
      body: new Prose((ink) => outline(ink, draft?.metadata)),
      keys: [
        { keys: ["Enter"], label: "Save", run: () => draft && this.save(draft, false) },
        ...(isImport ? [] : [{ keys: ["Tab"], label: "From what", run: otherScope }]),
        this.back(),
      ],
    };
  }

  private async save(draft: Draft, overwrite: boolean): Promise<void> {
    const name = this.name.text.trim();
    try {
      await this.host.command("SaveLayout", { name, layout: draft.layout, overwrite });
      this.finish(name, `Saved as "${name}".`);
    } catch (error) {
      if (!(error instanceof UserError && error.code === "conflict")) throw error;
      this.confirm(`Replace layout "${name}"?`, () => this.save(draft, true));
    }
  }

  private finish(name: string, news: string): void {
    this.awaited = name;
    this.show({ kind: "manage" });
    this.say(news);
  }
}

export function start(host: PluginHost): Plugin {
  return new LayoutManager(host);
}
