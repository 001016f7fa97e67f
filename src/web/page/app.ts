import type { Terminal } from "@xterm/xterm";
import type { ClientControl, ServerControl } from "../../protocol/web.ts";
import { addressOf, paneAddress, paneInAddress, sessionInAddress } from "./address.ts";
import { fetchSessions, logOut } from "./api.ts";
import { Darkness } from "./color-scheme.ts";
import { Connection, type Status } from "./connection.ts";
import type { ConnectionState, Page, Slots, Unsubscribe } from "./contract.ts";
import { element } from "./dom.ts";
import { drawer } from "./drawer.ts";
import { FleetLink, paneEntriesOf } from "./fleet-link.ts";
import { reportVisibilityAsFocus } from "./focus-reports.ts";
import { loginView } from "./login.ts";
import { Notice } from "./notice.ts";
import { Notifier } from "./notifier.ts";
import { Screen } from "./screen.ts";
import { SessionList } from "./session-list.ts";
import { panWithWheel } from "./watching.ts";

/** Shows what the address names: the session list or a session, or first the login. */
export class App implements Page {
  readonly slots: Slots;
  private readonly darkness = new Darkness();
  private readonly screen = new Screen(this.darkness);
  private readonly connection = new Connection(this.screen);
  private readonly filters = new Set<(text: string) => string>();
  private readonly lobby = element("main", { className: "lobby" });
  private readonly badge = element("span", { className: "tag read-only", hidden: true }, "Read-only");
  private readonly notice = new Notice({
    tryNow: () => this.connection.tryNow(),
    dismissInputProblem: () => {
      this.connection.dismissInputProblem();
      this.terminal.focus();
    },
    reopen: () => this.followAddress(),
    goToSessionList: () => this.goToSessionList(),
  });
  private readonly fleet = new FleetLink();
  private readonly notifier = new Notifier(this.fleet);
  private list: SessionList | undefined;
  private listing = new AbortController();
  private wasLoggedIn = false;

  constructor() {
    const [top, bottom, overlay] = [element("div"), element("div"), element("div", { className: "overlay" })];
    const stage = element("div", { className: "stage" }, drawer(this), this.screen.element, this.badge);
    const frame = element(
      "div",
      { className: "frame", hidden: true },
      top,
      stage,
      bottom,
      overlay,
      this.notice.element,
    );
    this.slots = { frame, top, screen: this.screen.element, bottom, overlay };
    document.body.append(this.lobby, frame);

    this.terminal.onData((text) => this.sendInput([...this.filters].reduce((so, filter) => filter(so), text)));
    reportVisibilityAsFocus(this);
    panWithWheel(this);
    this.terminal.onTitleChange((title) => this.state === "connected" && this.setTitle(title));
    this.darkness.changes.add((dark) => this.sendControl({ type: "SetDark", dark }));
    this.connection.statuses.add((status) => this.showStatus(status));
    this.connection.names.add((name) => {
      history.replaceState(history.state, "", addressOf(name));
      this.setTitle(name);
    });
    this.fleet.changes.add(() => this.fleetChanged());
    this.notifier.taps.add((uid) => this.goToPane(uid));
    this.connection.visits.add((visit) => history.replaceState({ visit }, ""));
    this.connection.inputProblems.add((problem) => this.notice.showInputProblem(problem));
    addEventListener("popstate", () => this.followAddress());
  }

  get terminal(): Terminal {
    return this.screen.terminal;
  }

  get state(): ConnectionState {
    return this.connection.status.state;
  }

  get sessionName(): string | undefined {
    return this.connection.sessionName;
  }

  get isReadOnly(): boolean {
    return this.connection.isReadOnly;
  }

  get isDark(): boolean {
    return this.darkness.isDark;
  }

  sendInput(text: string): void {
    this.connection.sendInput(text);
  }

  sendControl(control: ClientControl): void {
    this.connection.sendControl(control);
  }

  filterInput(filter: (text: string) => string): Unsubscribe {
    this.filters.add(filter);
    return () => this.filters.delete(filter);
  }

  onControl(listener: (control: ServerControl) => void): Unsubscribe {
    return this.connection.controls.add(listener);
  }

  onState(listener: (state: ConnectionState) => void): Unsubscribe {
    return this.connection.statuses.add(({ state }) => listener(state));
  }

  goToSession(name?: string, pane?: string): void {
    history.pushState(null, "", addressOf(name));
    this.openSession(name, pane);
  }

  async createSession(name?: string): Promise<void> {
    const taken = name && (await fetchSessions()).sessions.find((session) => session.name === name);
    if (!taken) return this.goToSession(name);
    throw new Error(
      `There is already ${taken.exited ? "an exited" : "a"} session named "${name}". Choose another name.`,
    );
  }

  switchSession(name: string): void {
    // The new entry gets its address when the session reports the switch.
    history.pushState(history.state, "", location.href);
    this.sendControl({ type: "SwitchSession", name });
  }

  goToSessionList(): void {
    history.pushState(null, "", addressOf());
    this.followAddress();
  }

  logOut(): void {
    logOut().catch(({ message }: Error) => alert(`You are still logged in. ${message}`));
  }

  setDark(dark: boolean): void {
    this.darkness.choose(dark);
  }

  setFontSize(size: number): void {
    this.screen.setFontSize(size);
  }

  followAddress(): void {
    const name = sessionInAddress();
    if (name === undefined) this.openList();
    else this.openSession(name);
  }

  private openList(): void {
    this.connection.close();
    this.clearLobby();
    this.setTitle();
    const ways = {
      goToSession: (name: string) => this.goToSession(name),
      goToPane: (uid: string) => this.goToPane(uid),
      createSession: (name?: string) => this.createSession(name),
    };
    this.fleet.start();
    this.list = new SessionList(this.fleet, this.notifier, ways, this.listing.signal);
    this.lobby.append(this.list.element);
    this.fleetChanged();
  }

  private goToPane(uid: string): void {
    const name = this.sessionWith(uid);
    if (name === undefined) {
      // The list waits until it is current, and then goes on or says that the pane has gone.
      history.pushState(null, "", paneAddress(uid));
      this.followAddress();
    } else if (name === this.sessionName && this.state === "connected") this.sendControl({ type: "GoToPane", uid });
    else this.goToSession(name, uid);
  }

  private sessionWith(uid: string): string | undefined {
    const { status, state } = this.fleet;
    if (status !== "live" || !state) return undefined;
    return paneEntriesOf(state).find(({ pane }) => pane.uid === uid)?.session.name;
  }

  private fleetChanged(): void {
    const { list, fleet } = this;
    if (list && fleet.status === "needs-login") this.askForLogin();
    if (!list || fleet.status !== "live") return;
    this.wasLoggedIn = true;
    const uid = paneInAddress();
    if (uid === undefined) return;
    history.replaceState(null, "", addressOf());
    if (this.sessionWith(uid) === undefined) list.showProblem("That pane has gone, or is no longer shared.");
    else this.goToPane(uid);
  }

  private openSession(name: string | undefined, pane?: string): void {
    this.clearLobby();
    this.setTitle(name);
    if (this.notifier.state !== "on") this.fleet.stop();
    this.slots.frame.hidden = false;
    this.screen.open();
    this.connection.open(name, history.state?.visit, pane);
  }

  private askForLogin(): void {
    this.clearLobby();
    this.lobby.append(loginView(this.wasLoggedIn, () => this.followAddress()));
    this.lobby.querySelector("input")?.focus();
  }

  private clearLobby(): void {
    this.list = undefined;
    this.listing.abort();
    this.listing = new AbortController();
    this.lobby.replaceChildren();
  }

  private showStatus(status: Status): void {
    this.slots.frame.hidden = status.state === "idle";
    this.badge.hidden = !(status.state === "connected" && this.isReadOnly);
    this.notice.show(status);
    if (status.state === "idle" && status.needsLogin) this.askForLogin();
    if (status.state !== "connected") return;
    this.wasLoggedIn = true;
    if (this.notifier.state === "on" && !this.isReadOnly) this.fleet.start();
    this.sendControl({ type: "SetDark", dark: this.isDark });
    // On a touch screen the focus would bring up the keyboard unasked.
    if (!matchMedia("(pointer: coarse)").matches && !this.notice.isAsking) this.terminal.focus();
  }

  private setTitle(title?: string): void {
    document.title = title || "girih";
  }
}
