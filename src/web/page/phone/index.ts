import type { ListedSession, MobilePane, MobileState, ServerControl } from "../../../protocol/web.ts";
import type { ConnectionState, Page } from "../contract.ts";
import type { PaneTexts } from "../pane-text.ts";
import { Device } from "./device.ts";
import { paneEntries, sessionEntries } from "./entries.ts";
import { KeyBar } from "./key-bar.ts";
import { Menu } from "./menu.ts";
import { Question } from "./question.ts";
import type { Sheet } from "./sheet.ts";
import { SoftKeyboard } from "./soft-keyboard.ts";
import { Switcher } from "./switcher.ts";
import { TextSheet } from "./text-sheet.ts";
import { TopBar } from "./top-bar.ts";
import { TouchGestures } from "./touch.ts";
import { Typing } from "./typing.ts";
import { iconButton } from "./widgets.ts";

/** Gives the page touch and soft keyboards, and the bars of the mobile view whenever the session says so. */
export function startPhoneView(page: Page, texts: PaneTexts): void {
  const view = new PhoneView(page, texts);
  page.onControl((control) => view.receive(control));
  page.onState((state) => view.connectionChanged(state));
  view.connectionChanged(page.state);
}

class PhoneView {
  readonly #device: Device;
  readonly #keyboard: SoftKeyboard;
  readonly #gestures: TouchGestures;
  readonly #typing: Typing;
  readonly #keyBar: KeyBar;
  readonly #topBar: TopBar;
  readonly #menu: Menu;
  readonly #text: TextSheet;
  readonly #question = new Question();
  readonly #panes: Switcher<MobilePane>;
  readonly #sessions: Switcher<ListedSession>;
  readonly #wayBack: HTMLElement;
  #state: MobileState | undefined;
  #isNewcomer = true;
  /** A session that was chosen for a pane that wants the user, which is shown on arrival. */
  #calledBy: string | undefined;

  constructor(
    private readonly page: Page,
    texts: PaneTexts,
  ) {
    this.#text = new TextSheet(page, texts);
    this.#device = new Device(page);
    this.#keyboard = new SoftKeyboard(page);
    this.#gestures = new TouchGestures(page, this.#device, (event) => void this.#text.open(texts.cellAt(event)));
    this.#keyBar = new KeyBar((text) => {
      this.#leaveSpot();
      page.sendInput(text);
    });
    const modify = (text: string): string => this.#keyBar.modify(text);
    this.#typing = new Typing(page, modify, () => this.#device.isPhone);
    page.filterInput(modify);
    page.slots.screen.addEventListener("click", () => this.#typing.forget());

    this.#menu = new Menu(page, this.#device, this.#text);
    this.#panes = new Switcher({
      title: "Panes",
      choose: (pane) => this.#focus(pane),
      creators: { "New Pane": () => this.#newPane(), "New Tab": () => page.sendControl({ type: "NewTab" }) },
    });
    this.#sessions = new Switcher({
      title: "Sessions",
      choose: (session) => this.#visit(session),
      creators: { "New Session": (name) => page.createSession(name || undefined) },
    });
    this.#topBar = new TopBar({
      sessions: () => this.#sessions.open(!page.isReadOnly),
      panes: () => this.#panes.open(!page.isReadOnly),
      keyboard: () => this.#keyboard.toggle(),
      menu: () => this.#menu.open(),
    });
    this.#wayBack = iconButton("phone", "Switch to Mobile", () => this.#device.chooseView("mobile"));
    this.#wayBack.classList.add("phone-way-back");

    page.slots.frame.classList.add("phone-frame");
    // A tablet has these in the desktop view too, so they are not dismissed with the rest.
    page.slots.overlay.append(...this.#text.sheets.map(({ element }) => element));
    page.slots.top.append(this.#topBar.element, this.#question.element);
    page.slots.bottom.append(this.#keyBar.element);
    page.slots.overlay.append(this.#wayBack, ...this.#sheets.map(({ element }) => element));
  }

  connectionChanged(state: ConnectionState): void {
    this.#leaveSpot();
    if (state === "connected") {
      this.#introduce();
    } else {
      // The bars stay through a reconnection, so that the terminal keeps its size.
      if (state === "idle") this.#state = undefined;
      for (const sheet of this.#text.sheets) sheet.close();
      this.#dismiss();
    }
    this.#draw();
  }

  receive(control: ServerControl): void {
    if (control.type === "MobileState") {
      this.#state = control.payload;
      this.#draw();
      if (this.#isNewcomer && control.payload.is_mobile) this.#menu.repeatChoices();
      this.#isNewcomer = false;
      this.#answerCall(control.payload);
    } else if (control.type === "SetSoftKeyboard") {
      if (control.on) this.#keyboard.show();
      else this.#keyboard.hide();
    } else if (control.type === "SwitchedSession") {
      // The same id names another pane there.
      this.#menu.closer.sheet.close();
      // The sockets stay open, but another session knows nothing of this device.
      this.#introduce();
    }
  }

  get #sheets(): Sheet[] {
    return [this.#panes.sheet, this.#sessions.sheet, this.#menu.sheet, this.#menu.closer.sheet];
  }

  #introduce(): void {
    this.#isNewcomer = true;
    this.#device.describe();
    this.#keyboard.reportAfresh();
  }

  #draw(): void {
    const state = this.#state;
    const { isReadOnly, slots, terminal } = this.page;
    const isMobile = state?.is_mobile === true;
    slots.frame.classList.toggle("phone-mobile", isMobile);
    this.#topBar.element.hidden = !isMobile;
    this.#keyBar.element.hidden = !isMobile || isReadOnly;
    this.#wayBack.hidden = !state || isMobile || !this.#device.mayWantMobile;
    if (terminal.textarea) terminal.textarea.inputMode = isReadOnly ? "none" : "text";
    if (!state || !isMobile) {
      this.#question.update(undefined, false);
      this.#dismiss();
      return;
    }
    const panes = paneEntries(state);
    const sessions = sessionEntries(state.sessions, state.session_name);
    this.#topBar.setReadOnly(isReadOnly);
    this.#topBar.setWatchers(sessions.find(({ isCurrent }) => isCurrent)?.item.watchers ?? 0);
    const current = panes.find(({ isCurrent }) => isCurrent)?.item;
    this.#topBar.panes.update(current?.title ?? "Panes", panes);
    this.#question.update(current, state.render_prefs.fit);
    this.#topBar.sessions.update(state.session_name, sessions);
    this.#panes.update(panes);
    this.#sessions.update(sessions);
    this.#menu.update(state.render_prefs, current);
  }

  #dismiss(): void {
    this.#keyBar.releaseModifiers();
    for (const sheet of this.#sheets) sheet.close();
  }

  /** What was under way at the cursor must not carry over to where it goes. */
  #leaveSpot(): void {
    this.#gestures.stop();
    this.#typing.forget();
  }

  #focus({ pane_id, is_plugin, state }: MobilePane): void {
    this.#leaveSpot();
    this.page.sendControl({ type: "FocusPane", pane_id, is_plugin });
    if (state === "blocked") this.#keyboard.show();
  }

  #newPane(): void {
    const tab = this.#state?.tabs.find(({ active }) => active);
    if (tab) this.page.sendControl({ type: "NewPaneInTab", tab_id: tab.tab_id });
  }

  #visit({ name, exited, blocked, done, attention }: ListedSession): void {
    if (name === this.page.sessionName) return;
    this.#calledBy = (blocked || done || attention) && !this.page.isReadOnly ? name : undefined;
    this.#leaveSpot();
    if (this.#state?.can_switch && !exited) this.page.switchSession(name);
    else this.page.goToSession(name);
    if (blocked) this.#keyboard.show();
  }

  #answerCall(state: MobileState): void {
    if (state.session_name !== this.#calledBy) return;
    this.#calledBy = undefined;
    const [neediest] = paneEntries(state);
    if (neediest?.need) this.#focus(neediest.item);
  }
}
