import { failed } from "../../../base/errors.ts";
import { andThen } from "../../../base/eventual.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { Destination, SessionListing, SessionManifest } from "../../../plugins/api/session.ts";
import type { PipeMessage } from "../../../session/ports.ts";
import { checkSessionName } from "../../../storage/paths.ts";
import { TextField } from "../../kit/field.ts";
import type { PageKey } from "../../kit/footer.ts";
import type { Page } from "../../kit/frame.ts";
import type { Line } from "../../kit/line.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { Prose } from "../../kit/prose.ts";
import { counted } from "../../kit/wording.ts";
import { NewSession } from "./new-session.ts";
import { exitedRows, flatRows, isWelcome, type Row, rowList, treeRows, withoutPane } from "./rows.ts";

/** With `multi_screen`, each has a screen of its own. Otherwise all are on one. */
const SECTIONS = ["New", "Attach", "Resurrect"] as const;
type Section = (typeof SECTIONS)[number] | "All";

const MOVABLE = ["tab", "pane"] as const;

class SessionManager extends Manager {
  private readonly isWelcomeScreen = this.host.configuration.welcome_screen === "true";
  /** Set if the manager only serves to choose where the tab or the pane goes. */
  private readonly moves = MOVABLE.find((what) => what === this.host.configuration.move);
  private section: Section = "All";
  private step: { kind: "list" | "rename" } | { kind: "new" | "move"; name: string } = { kind: "list" };
  private sessions: SessionListing = { live: [], exited: [] };
  private readonly search = new TextField("Session:", "type to search, or a new name");
  private filtered = "";
  private readonly newName = new TextField("New name:", "");
  private readonly list = rowList("There are none.");
  private readonly newSession = new NewSession(this.host);
  /** The sessions whose tabs and panes are shown. */
  private readonly opened = new Set<string>();
  /** Until the user presses a key or clicks, the selection stays at the top while other sessions are added. */
  private isTouched = false;

  constructor(host: PluginHost) {
    super(host, "Session Manager");
    if (this.moves) this.enter("Attach");
    else if (host.configuration.multi_screen === "true") this.enter(this.isWelcomeScreen ? "New" : "Attach");
    host.subscribe("SessionUpdate");
  }

  override update(event: PluginEvent): boolean {
    this.isTouched ||= event.type === "Key" || (event.type === "Mouse" && /click|wheel/.test(event.data.action));
    return super.update(event);
  }

  pipe({ name, payload }: PipeMessage): boolean {
    if (name !== "filepicker_result" || !payload) return false;
    this.newSession.takeFolder(payload);
    if (this.step.kind === "list") this.say(`A new session will start in ${payload}.`);
    return true;
  }

  protected override receive(event: PluginEvent): void {
    if (event.type !== "SessionUpdate") return;
    this.sessions = event.data;
    this.newSession.layouts.setItems(this.current?.layouts ?? []);
    this.fillList();
    if (!this.isTouched) this.list.press("Home");
  }

  protected override edited(): void {
    if (this.step.kind === "new") this.newSession.edited();
    else this.fillList();
  }

  protected page(): Page {
    const { step } = this;
    if (this.moves) return this.destinationPage(this.moves);
    if (step.kind === "list") return this.listPage();
    const back = (): void => {
      this.step = { kind: "list" };
    };
    if (step.kind === "new") return this.newSession.page(this.ink, step.name, (to) => this.go(to), back);
    if (step.kind === "move") return this.movePage(step.name, back);
    const rename = (): unknown => andThen(this.host.command("RenameSession", this.newName.text.trim()), back);
    return {
      top: [[this.ink.text("Rename ", "title"), this.ink.text(this.current?.name ?? "", "name")], this.newName],
      keys: [
        { keys: ["Enter"], label: "Rename", run: rename },
        { keys: CANCEL_KEYS, label: "Back", run: back },
      ],
    };
  }

  private get current(): SessionManifest | undefined {
    return this.sessions.live.find(({ isCurrent }) => isCurrent);
  }

  /** The newest first, and the current one last, so that Enter goes somewhere else. */
  private get listed(): SessionManifest[] {
    return this.sessions.live.filter((session) => !isWelcome(session) && !(this.moves && session.isCurrent)).reverse();
  }

  private fillList(): void {
    const { section } = this;
    const query = this.search.text.trim();
    const sessions = this.listed.map((each) => (each.isCurrent ? withoutPane(each, this.host.paneId) : each));
    const live = sessions.flatMap((session) =>
      query === ""
        ? treeRows(session, this.opened.has(session.name))
        : flatRows(session, section === "Attach" && !this.moves),
    );
    this.list.setItems([
      ...(section === "All" || section === "Attach" ? live : []),
      ...(section === "All" || section === "Resurrect" ? exitedRows(this.sessions) : []),
    ]);
    const isNewQuery = query !== this.filtered;
    this.filtered = query;
    this.list.filter(query);
    if (isNewQuery) this.list.select(({ label }) => label === query);
  }

  private setSearch(text: string): void {
    this.search.text = text;
    this.fillList();
  }

  private enter(section: Section): void {
    this.section = section;
    this.search.placeholder = section === "New" ? "a name, or nothing for a random one" : "type to search";
    this.fillList();
  }

  private heading(): Line[] {
    const { ink, section } = this;
    const greeting = [
      [ink.text("Welcome to girih", "title")],
      [ink.text("Go back to a session, or start a new one.", "faint")],
      [],
    ];
    return [
      ...(this.isWelcomeScreen ? greeting : []),
      ...(section === "All" ? [] : [ink.tabs(SECTIONS, SECTIONS.indexOf(section)), []]),
    ];
  }

  private listPage(): Page {
    const row = this.list.selected;
    const name = this.search.text.trim();
    const offersNew = !row && (this.section === "All" || this.section === "New");
    const offer = name === "" ? "Enter starts a new session." : `Enter starts a new session named "${name}".`;
    const create = (): unknown => this.beginNew(name);
    const dismiss = (): unknown => {
      if (this.search.text !== "") return this.setSearch("");
      return this.isWelcomeScreen ? undefined : this.leave();
    };
    return {
      top: [...this.heading(), this.search],
      body: offersNew ? new Prose((ink, columns) => ink.wrap(offer, columns, "faint")) : this.list,
      keys: [
        ...(row ? [this.goKey(row)] : []),
        { keys: offersNew ? ["Enter", "Ctrl w"] : ["Ctrl w"], label: "New", run: create },
        this.tabKey(row),
        ...(row ? this.rowKeys(row) : []),
        ...(this.isWelcomeScreen ? [] : this.currentKeys()),
        ...this.sweepKeys(),
        { keys: ["Ctrl f"], run: () => this.newSession.browse() },
        {
          keys: CANCEL_KEYS,
          label: this.search.text ? "Clear" : this.isWelcomeScreen ? undefined : "Close",
          run: dismiss,
        },
      ],
    };
  }

  private destinationPage(what: (typeof MOVABLE)[number]): Page {
    const row = this.list.selected;
    return {
      top: [[this.ink.text(`Move this ${what} to another session`, "title")], this.search],
      body: this.list,
      keys: [
        ...(row ? [this.moveKey("Enter", what, row.name)] : []),
        { keys: CANCEL_KEYS, label: "Close", run: () => this.leave() },
      ],
    };
  }

  private movePage(name: string, back: () => void): Page {
    return {
      top: [[this.ink.text("Move to ", "title"), this.ink.text(name, "name")]],
      keys: [
        this.moveKey("t", "tab", name),
        this.moveKey("p", "pane", name),
        { keys: CANCEL_KEYS, label: "Back", run: back },
      ],
    };
  }

  private moveKey(key: string, what: (typeof MOVABLE)[number], name: string): PageKey {
    const run = (): unknown => this.host.command("CloseSelfAndMove", { name, tab: what === "tab" });
    return { keys: [key], label: `Move this ${what}`, run };
  }

  private goKey({ kind, name, live, tabPosition, paneId }: Row): PageKey {
    const run = (): unknown => {
      if (live?.isSilent) throw failed(`Session "${name}" is not answering: its server is stopped or stuck.`);
      return live?.isCurrent && kind === "session" ? this.leave() : this.go({ name, tabPosition, paneId });
    };
    return { keys: ["Enter"], label: kind === "exited" ? "Resurrect" : live?.isCurrent ? "Go there" : "Attach", run };
  }

  private tabKey(row: Row | undefined): PageKey {
    const { section } = this;
    if (section === "All") return { keys: ["Tab"], run: () => row && this.setSearch(row.name) };
    const next = SECTIONS[(SECTIONS.indexOf(section) + 1) % SECTIONS.length]!;
    return { keys: ["Tab"], label: "Next screen", run: () => this.enter(next) };
  }

  private rowKeys({ kind, name, live }: Row): PageKey[] {
    if (kind === "exited") {
      const remove = (): unknown =>
        this.report(this.host.command("DeleteDeadSessionAndReply", name), `Deleted "${name}".`);
      return [{ keys: ["Delete"], label: "Delete", run: () => this.confirm(`Delete "${name}" for good?`, remove) }];
    }
    const kill = (): unknown => this.report(this.host.command("KillSessionsAndReply", [name]), `Ended "${name}".`);
    const question = `End ${live?.isCurrent ? "this session" : `session "${name}"`}, and all that runs in it?`;
    const isOpen = this.opened.has(name);
    const fold = (): void => {
      this.list.select((row) => row.name === name);
      if (!this.opened.delete(name)) this.opened.add(name);
      this.fillList();
    };
    const folding = { keys: [isOpen ? "Left" : "Right"], label: isOpen ? "Fold" : "Panes", run: fold };
    const move = (): void => {
      this.step = { kind: "move", name };
    };
    return [
      ...(this.search.text === "" ? [folding] : []),
      ...(live?.isCurrent || this.isWelcomeScreen ? [] : [{ keys: ["Ctrl v"], label: "Move there", run: move }]),
      ...(kind === "session" ? [{ keys: ["Delete"], label: "Kill", run: () => this.confirm(question, kill) }] : []),
    ];
  }

  private currentKeys(): PageKey[] {
    const others = (this.current?.clients ?? 1) - 1;
    const rename = (): void => {
      this.newName.text = "";
      this.step = { kind: "rename" };
    };
    const disconnect = (): unknown =>
      this.report(this.host.command("DisconnectOtherClients"), "Only you are attached.");
    const askToDisconnect = (): void => this.confirm("Disconnect everyone else from this session?", disconnect);
    return [
      { keys: ["Ctrl r"], label: "Rename this", run: rename },
      { keys: ["Ctrl x"], label: others > 0 ? "Disconnect others" : undefined, run: askToDisconnect },
      {
        keys: ["Ctrl a"],
        label: "Save",
        run: () => this.report(this.host.command("SaveSession"), "The session is saved."),
      },
    ];
  }

  /** What acts on all the other sessions, or on all the exited ones. */
  private sweepKeys(): PageKey[] {
    if (this.section === "New") return [];
    const isDeleting = this.section === "Resurrect" || this.list.selected?.kind === "exited";
    const swept = isDeleting ? this.sessions.exited : this.listed.filter(({ isCurrent }) => !isCurrent);
    const names = swept.map(({ name }) => name);
    if (names.length === 0) return [];
    const question = isDeleting
      ? `Delete ${counted(names.length, "exited session")} for good?`
      : `End ${counted(names.length, "other session")} (${names.join(", ")})?`;
    const sweep = (): unknown =>
      isDeleting
        ? this.report(this.host.command("DeleteAllDeadSessionsAndReply"), "Deleted.")
        : this.report(this.host.command("KillSessionsAndReply", names), "Ended.");
    const label = isDeleting ? "Delete all exited" : "Kill others";
    return [{ keys: ["Ctrl d"], label, run: () => this.confirm(question, sweep) }];
  }

  private report(work: unknown, news: string): unknown {
    return andThen(work, () => this.say(news));
  }

  private beginNew(typed: string): unknown {
    const { live, exited } = this.sessions;
    if ([...live, ...exited].some(({ name }) => name === typed)) throw failed(`There is a session "${typed}" already.`);
    return andThen(typed === "" ? this.host.command("GenerateRandomName") : checkSessionName(typed), (name) => {
      this.step = { kind: "new", name };
    });
  }

  /** A session that only served to show the welcome screen ends when its last client has left. */
  private go(destination: Destination): unknown {
    const { current } = this;
    const isSpent = this.isWelcomeScreen && current !== undefined && current.clients <= 1 && isWelcome(current);
    return andThen(this.host.command("SwitchSession", destination), () => {
      if (isSpent) return this.host.command("QuitZellij");
      return this.isWelcomeScreen ? undefined : this.leave();
    });
  }
}

export function start(host: PluginHost): Plugin {
  return new SessionManager(host);
}
