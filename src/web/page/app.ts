import type { Terminal } from "@xterm/xterm";
import type { ClientControl, ServerControl } from "../../protocol/web.ts";
import { addressOf, sessionInAddress } from "./address.ts";
import { logOut } from "./api.ts";
import { Darkness } from "./color-scheme.ts";
import { Connection, type Status } from "./connection.ts";
import type { ConnectionState, Page, Slots, Unsubscribe } from "./contract.ts";
import { element } from "./dom.ts";
import { drawer } from "./drawer.ts";
import { reportVisibilityAsFocus } from "./focus-reports.ts";
import { loginView } from "./login.ts";
import { Notice } from "./notice.ts";
import { Screen } from "./screen.ts";
import { showSessionList } from "./session-list.ts";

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
    reopen: () => this.followAddress(),
    goToSessionList: () => this.goToSessionList(),
  });
  private listing = new AbortController();
  private wasLoggedIn = false;

  constructor() {
    const [top, bottom, overlay] = [element("div"), element("div"), element("div", { className: "overlay" })];
    const stage = element("div", { className: "stage" }, this.screen.element, this.badge, drawer(this));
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
    this.terminal.onTitleChange((title) => this.state === "connected" && this.setTitle(title));
    this.darkness.changes.add((dark) => this.sendControl({ type: "SetDark", dark }));
    this.connection.statuses.add((status) => this.showStatus(status));
    this.connection.names.add((name) => {
      history.replaceState(null, "", addressOf(name));
      this.setTitle(name);
    });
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

  goToSession(name?: string): void {
    history.pushState(null, "", addressOf(name));
    this.openSession(name);
  }

  switchSession(name: string): void {
    // The new entry gets its address when the session reports the switch.
    history.pushState(null, "", location.href);
    this.sendControl({ type: "SwitchSession", name });
  }

  goToSessionList(): void {
    history.pushState(null, "", addressOf());
    this.followAddress();
  }

  logOut(): Promise<void> {
    return logOut();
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
    const show = (view: HTMLElement): void => {
      this.wasLoggedIn = true;
      this.lobby.replaceChildren(view);
    };
    const ways = {
      show,
      goToSession: (name?: string) => this.goToSession(name),
      askForLogin: () => this.askForLogin(),
    };
    showSessionList(ways, this.listing.signal);
  }

  private openSession(name: string | undefined): void {
    this.clearLobby();
    this.setTitle(name);
    this.slots.frame.hidden = false;
    this.screen.open();
    this.connection.open(name);
  }

  private askForLogin(): void {
    this.clearLobby();
    this.lobby.append(loginView(this.wasLoggedIn, () => this.followAddress()));
    this.lobby.querySelector("input")?.focus();
  }

  private clearLobby(): void {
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
    this.sendControl({ type: "SetDark", dark: this.isDark });
    // On a touch screen the focus would bring up the keyboard unasked.
    if (!matchMedia("(pointer: coarse)").matches) this.terminal.focus();
  }

  private setTitle(title?: string): void {
    document.title = title || "girih";
  }
}
