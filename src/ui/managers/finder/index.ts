import type { PluginHost } from "../../../plugins/api/api.ts";
import type { PlacesView } from "../../../plugins/api/places.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import { TextField } from "../../kit/field.ts";
import type { Page } from "../../kit/frame.ts";
import type { Tone } from "../../kit/ink.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { completionsOf, folderRow, type Row, rowsOf, SCOPES, type Scope } from "./rows.ts";

const SCOPE_LABELS: Readonly<Record<Scope, string>> = {
  all: "All",
  sessions: "Sessions",
  tabs: "Tabs",
  folders: "Folders",
};
const NAME_TONES: Readonly<Record<Row["kind"], Tone>> = {
  current: "name",
  running: "name",
  silent: "bad",
  exited: "faint",
  folder: "plain",
};
/** What is running comes before a folder that matches about as well. */
const RUNNING_BONUS = 40;
const TYPED_PATH = /^(?:\/|~(?:\/|$))/;

/** Finds a session, a tab, a pane or a folder, and takes the client there. It is a modal. */
export class Finder extends Manager {
  private readonly search = new TextField("Find:", "a name, or a folder's path");
  private readonly rows = new List<Row>({
    columns: [
      { text: ({ name }) => name, tone: ({ kind }) => NAME_TONES[kind], widest: 24 },
      { text: ({ tab }) => tab, searched: true, widest: 20 },
      { text: ({ pane }) => pane, searched: true, widest: 28 },
      { text: ({ note }) => note, tone: ({ note }) => (note === "blocked" ? "bad" : "faint") },
      { text: ({ folder }) => folder, tone: "faint", searched: true },
    ],
    identity: ({ id }) => id,
    bonus: ({ kind }) => (kind === "folder" || kind === "exited" ? 0 : RUNNING_BONUS),
    empty: "Type a path, from / or ~, to open a session there.",
  });
  private scope: Scope;
  private view: PlacesView | undefined;
  private typedPath: string | undefined;
  private listed: { folder: string; names: readonly string[] } | undefined;

  constructor(host: PluginHost) {
    super(host, "Go to");
    this.scope = SCOPES.find((scope) => scope === host.configuration.scope) ?? "all";
    host.followPlaces((view) => {
      this.view = view;
      this.refill();
    });
  }

  private get scopes(): readonly Scope[] {
    return this.view?.isConfined ? ["all", "tabs"] : SCOPES;
  }

  protected override edited(): void {
    const { text } = this.search;
    const wasPath = this.typedPath !== undefined;
    this.typedPath = TYPED_PATH.test(text) && !this.view?.isConfined ? text : undefined;
    if (wasPath || this.typedPath) this.fill();
    this.rows.filter(this.typedPath ? "" : text);
    this.rows.press("Home");
  }

  protected page(): Page {
    const { scopes, scope, rows } = this;
    const problem = scope === "folders" && this.view?.folderProblem;
    const pathKeys = [{ keys: ["Tab"], label: "Complete", run: () => this.complete() }];
    const listKeys = [
      { keys: ["Tab"], label: "Next list", run: () => this.stepScope(1) },
      { keys: ["Shift Tab"], label: "Previous", run: () => this.stepScope(-1) },
    ];
    return {
      top: [
        this.ink.tabs(
          scopes.map((each) => SCOPE_LABELS[each]),
          scopes.indexOf(scope),
        ),
        [],
        this.search,
      ],
      body: rows,
      bottom: problem ? this.ink.wrap(problem, this.columns, "faint") : [],
      keys: [
        { keys: ["Enter"], label: "Go", run: () => rows.selected && this.leaveAndRun(rows.selected.calls) },
        { keys: CANCEL_KEYS, label: "Close", run: () => this.leaveAndRun([]) },
        ...(this.typedPath ? pathKeys : listKeys),
      ],
    };
  }

  private fill(): void {
    const { view, typedPath } = this;
    if (!view) return;
    if (typedPath === undefined) {
      this.rows.setItems(rowsOf(view, this.scope));
      return;
    }
    const typed = (typedPath === "~" ? "~/" : typedPath).replace(/^~/, () => view.home);
    const siblings = this.subfoldersOf(typed.slice(0, typed.lastIndexOf("/") + 1));
    this.rows.setItems(completionsOf(typed, siblings, view.folders).map((path) => folderRow(path, view.home)));
  }

  /** Empty until they have been listed. */
  private subfoldersOf(folder: string): readonly string[] {
    if (this.listed?.folder === folder) return this.listed.names;
    const listed = { folder, names: [] as string[] };
    this.listed = listed;
    this.host.listSubfolders(folder, (names) => {
      listed.names = names;
      this.refill();
    });
    return listed.names;
  }

  /** More arrives bit by bit, and the selection stays on top unless the user has moved it. */
  private refill(): void {
    const isOnTop = this.rows.selected === this.rows.items[0];
    this.fill();
    if (isOnTop) this.rows.press("Home");
    this.host.redraw();
  }

  private complete(): void {
    const path = this.rows.selected?.folder;
    if (path === undefined) return;
    this.search.text = path.endsWith("/") ? path : `${path}/`;
    this.edited();
  }

  private stepScope(step: 1 | -1): void {
    const { scopes } = this;
    this.scope = scopes.at((scopes.indexOf(this.scope) + step) % scopes.length)!;
    this.fill();
    this.rows.press("Home");
  }

  private leaveAndRun(calls: readonly ActionCall[]): unknown {
    return this.host.command("RunActions", [{ name: "close-modal" }, ...calls]);
  }
}
