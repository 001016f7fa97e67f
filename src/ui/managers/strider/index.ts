import { basename, dirname, join, resolve } from "node:path";
import { andThen } from "../../../base/eventual.ts";
import { graphemes } from "../../../base/graphemes.ts";
import { keyName } from "../../../input/key.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { FileInfo } from "../../../plugins/host/files/host-view.ts";
import type { PipeMessage } from "../../../session/ports.ts";
import { textWidth } from "../../../vt/width.ts";
import { TextField } from "../../kit/field.ts";
import type { Page } from "../../kit/frame.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { ENTRY_LIST, type Entry, entryOf, HERE, sorted } from "./entries.ts";
import { Picking } from "./picking.ts";

const MAX_KEYS_TYPED_AHEAD = 1024;

/** A folder that has been asked for, and what to show in it. */
interface Visit {
  path: string;
  selects?: string;
  filter?: string;
}

function withHome(path: string, home: string): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}

/** A path that is too long is cut at its start. */
function pathText(path: string, home: string, columns: number): string {
  const text = `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  if (textWidth(text) <= columns) return text;
  let [start, width] = [text.length, 1];
  for (const { segment, index } of graphemes(text).reverse()) {
    width += textWidth(segment);
    if (width <= columns) start = index;
  }
  return `…${text.slice(start)}`;
}

/** The file browser, which is also the file picker. It keeps `/host` at the folder that it shows. */
class Strider extends Manager {
  private home = "/";
  private readonly search = new TextField("Find:", "type to filter");
  private readonly list = new List(ENTRY_LIST);
  private readonly picking: Picking;
  private readonly entries = new Map<string, Entry>();
  private ordered: Entry[] = [];
  private isPartial = false;
  /** What the list was last filtered by. */
  private filter = "";
  private showsHidden: boolean;
  /** Where `/` leads. It is known once `/host` has been asked for. */
  private root: string | undefined;
  /** As the user came to it, links and all. */
  private path = "";
  private visiting: Visit | undefined = { path: "" };
  /** Keys that come while a folder is read are meant for that folder. */
  private typedAhead: PluginEvent[] = [];

  constructor(host: PluginHost) {
    super(host, "Files");
    this.picking = new Picking(host);
    this.showsHidden = host.configuration.show_hidden_files === "true";
    this.attempt(() =>
      andThen(host.command("GetSessionEnvironmentVariables"), ({ HOME }) => {
        this.home = HOME || "/";
      }),
    );
    host.subscribe("HostFolderChanged", "FailedToChangeHostFolder");
    host.subscribe("FileSystemCreate", "FileSystemUpdate", "FileSystemDelete");
    this.attempt(() => host.command("ChangeHostFolder", "."));
    this.attempt(() => host.command("WatchFilesystem", { shallow: true }));
  }

  override update(event: PluginEvent): boolean {
    if (!this.visiting || (event.type !== "Key" && event.type !== "PastedText")) {
      const hasChanged = super.update(event);
      this.catchUp();
      return hasChanged;
    }
    if (this.typedAhead.length < MAX_KEYS_TYPED_AHEAD) this.typedAhead.push(event);
    if (event.type !== "Key" || keyName(event.data) !== "Ctrl c") return false;
    // Ctrl c gives up on a folder that is slow to list.
    this.typedAhead = [];
    this.goUp();
    return true;
  }

  pipe(message: PipeMessage): boolean {
    return this.picking.take(message);
  }

  protected page(): Page {
    const { selected } = this.list;
    const isFiltering = this.search.text !== "";
    const enters = selected?.isFolder === true && selected !== HERE;
    const closes = !isFiltering && selected === HERE && this.picking.isPassing;
    const note = `Only ${this.entries.size} of this folder's entries are listed.`;
    return {
      top: [[this.ink.text(pathText(this.path, this.home, this.columns), "accent")], this.search],
      body: this.visiting ? undefined : this.list,
      bottom: this.isPartial ? this.ink.wrap(note, this.columns, "faint") : [],
      keys: [
        { keys: ["Enter"], label: enters ? "Open" : this.picking.verb(selected === HERE), run: () => this.choose() },
        { keys: ["Right", "Tab"], run: () => selected !== HERE && this.choose() },
        { keys: isFiltering ? ["Left"] : ["Left", "Backspace", "Ctrl c"], label: "Up", run: () => this.goUp() },
        { keys: ["Ctrl e"], label: this.showsHidden ? "Hide dotfiles" : "Dotfiles", run: () => this.toggleHidden() },
        closes
          ? { keys: ["Esc"], label: "Cancel", run: () => this.leave() }
          : { keys: CANCEL_KEYS, run: () => this.show("", HERE.name) },
      ],
    };
  }

  protected override receive(event: PluginEvent): void {
    if (event.type === "HostFolderChanged") this.arrive(event.data);
    else if (event.type === "FailedToChangeHostFolder") this.turnBack(event.data);
    else if (event.type === "FileSystemUpdate" && event.data.scan)
      this.fill(event.data.files, event.data.scan.isPartial);
    else if (
      event.type === "FileSystemCreate" ||
      event.type === "FileSystemUpdate" ||
      event.type === "FileSystemDelete"
    ) {
      if (!this.visiting) this.amend(event.data.files);
    }
  }

  /** What is typed or pasted is a filter, until a slash makes it a path. */
  protected override edited(): void {
    const { text } = this.search;
    const cut = text.lastIndexOf("/") + 1;
    const [folder, filter] = [text.slice(0, cut), text.slice(cut)];
    const { selected } = this.list;
    if (text === "..") this.goUp();
    else if (text === "/") this.visit({ path: this.root ?? "/" });
    else if (cut === 0) this.show(text);
    else if (text === `${this.filter}/` && selected?.isFolder && !/^[.~]\/$/.test(text)) this.enter(selected);
    else this.visit({ path: resolve(this.path, withHome(folder, this.home)), filter });
  }

  private catchUp(): void {
    while (!this.visiting && this.typedAhead.length > 0) super.update(this.typedAhead.shift()!);
  }

  private choose(): unknown {
    const { selected } = this.list;
    if (!selected) return;
    if (selected.isFolder && selected !== HERE) return this.enter(selected);
    this.show("", selected.name);
    return this.picking.choose(join(this.path, selected.name), selected.isFolder);
  }

  private enter({ name }: Entry): void {
    this.visit({ path: join(this.path, name) });
  }

  private goUp(): void {
    this.visit({ path: resolve("/", this.path, ".."), selects: basename(this.path) });
  }

  private toggleHidden(): void {
    this.showsHidden = !this.showsHidden;
    this.show(this.search.text);
  }

  private visit(visit: Visit): void {
    this.visiting = visit;
    this.attempt(() => this.host.command("ChangeHostFolder", visit.path));
  }

  private arrive(realPath: string): void {
    const { caller_cwd: callerFolder } = this.host.configuration;
    const isFirst = this.root === undefined;
    this.root ??= realPath;
    this.path = this.visiting?.path || realPath;
    if (isFirst && callerFolder) this.visit({ path: resolve(realPath, withHome(callerFolder, this.home)) });
    else this.scan();
  }

  /** The folder that was shown may itself have gone, and then the nearest one above it takes its place. */
  private turnBack(reason: string): void {
    const refused = this.visiting?.path ?? this.path;
    this.say(reason, "bad");
    const leadsHere = `${this.path}/`.startsWith(`${refused}/`);
    if (refused === "/") this.fill([], false);
    else if (refused === "") this.visit({ path: this.home });
    else if (leadsHere || this.path === "") this.visit({ path: dirname(refused) });
    else this.visit({ path: this.path, selects: basename(refused) });
  }

  private scan(): void {
    const { visiting } = this;
    this.attempt(async () => {
      try {
        await this.host.command("ScanHostFolder", "/host");
      } catch (error) {
        if (this.visiting !== visiting) return;
        this.typedAhead = [];
        this.fill([], false);
        throw error;
      }
    });
  }

  private fill(files: readonly FileInfo[], isPartial: boolean): void {
    const { visiting } = this;
    this.visiting = undefined;
    this.isPartial = isPartial;
    this.entries.clear();
    this.amend(files);
    if (visiting) this.show(visiting.filter ?? "", visiting.filter ? undefined : HERE.name, visiting.selects);
  }

  private amend(files: readonly FileInfo[]): void {
    for (const file of files) {
      // So much has changed that only the folder is named.
      if (file.path === "/host") this.scan();
      else if (!file.kind) this.entries.delete(basename(file.path));
      else this.entries.set(basename(file.path), entryOf(file));
    }
    this.ordered = sorted(this.entries.values());
    this.show(this.search.text);
  }

  /** The last of the `wanted` names that is listed is selected. A filter that starts with a dot finds dotfiles. */
  private show(filter: string, ...wanted: (string | undefined)[]): void {
    this.filter = filter;
    if (this.search.text !== filter) this.search.text = filter;
    const showsHidden = this.showsHidden || filter.startsWith(".");
    const entries = this.ordered.filter(({ name }) => showsHidden || !name.startsWith("."));
    this.list.setItems(filter === "" ? [HERE, ...entries] : entries);
    this.list.filter(filter);
    for (const name of wanted) this.list.select((entry) => entry.name === name);
  }
}

export function start(host: PluginHost): Plugin {
  return new Strider(host);
}
