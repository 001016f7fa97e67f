// The first page: what needs the user, and then every session with its agents.

import { logOut } from "./api.ts";
import { brand } from "./brand.ts";
import { button, element, part } from "./dom.ts";
import type { FleetLink } from "./fleet-link.ts";
import { FleetRows } from "./fleet-rows.ts";
import type { Notifier } from "./notifier.ts";

/** Ages are shown in minutes. */
const REDRAW_MS = 20_000;
const NOTIFIER_HINTS = {
  denied: "This browser blocks notifications from this site. Allow them in its site settings.",
  unavailable: "Notifications need HTTPS or localhost. On an iPhone, also add the page to the Home Screen.",
};

export type ListWays = {
  goToSession(name: string): void;
  goToPane(uid: string): void;
  /** Rejects with the reason, as when the name is taken. */
  createSession(name?: string): Promise<void>;
};

/** Keeps the children that have not changed, since replacing one would lose its focus, or a tap on it. */
function update(list: HTMLElement, wanted: readonly HTMLElement[]): void {
  const focused = list.querySelector<HTMLAnchorElement>("a:focus")?.href;
  const old = new Map([...list.children].map((child) => [child.outerHTML, child]));
  const children = wanted.map((child) => old.get(child.outerHTML) ?? child);
  const kept = new Set(children);
  for (const child of [...list.children]) if (!kept.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else list.insertBefore(child, next);
  }
  if (focused) [...list.querySelectorAll("a")].find(({ href }) => href === focused)?.focus({ preventScroll: true });
}

function creationForm(ways: ListWays): HTMLElement {
  const name = element("input", {
    className: "text-input",
    ariaLabel: "Session name",
    placeholder: "Name (optional)",
    autocapitalize: "off",
  });
  const problem = element("p", { className: "problem", role: "alert" });
  const submit = element("button", { className: "button primary" }, "New session");
  name.oninput = () => {
    const isValid = !/\/|^\.\.?$/.test(name.value.trim());
    name.setCustomValidity(isValid ? "" : 'A name is not "." or "..", and has no "/".');
    problem.textContent = "";
  };
  const onsubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    submit.disabled = true;
    await ways.createSession(name.value.trim() || undefined).catch((error: Error) => {
      problem.textContent = error.message;
    });
    submit.disabled = false;
  };
  return element("form", { className: "creation", onsubmit }, name, submit, problem);
}

export class SessionList {
  readonly element: HTMLElement;
  private readonly needs = element("ul", { className: "cards", ariaLabel: "Needs you" });
  private readonly sessions = element("ul", { className: "cards", ariaLabel: "Sessions" });
  private readonly needsHeading = element("h2");
  private readonly sessionsHeading = element("h2");
  private readonly lists = part("div", "fleet");
  private readonly outage = element("p", { className: "outage", role: "status" });
  private readonly problem = element("p", { className: "problem", role: "alert" });
  private readonly notify = button("button", () => this.toggleNotifier());
  private readonly creation: HTMLElement;

  /** It keeps itself current until `signal` says to stop. */
  constructor(
    private readonly link: FleetLink,
    private readonly notifier: Notifier,
    private readonly ways: ListWays,
    signal: AbortSignal,
  ) {
    this.creation = creationForm(ways);
    this.lists.append(
      part("section", "needs", this.needsHeading, this.needs),
      part("section", "sessions", this.sessionsHeading, this.creation, this.sessions),
    );
    this.lists.onclick = (event) => this.follow(event);
    const leave = button("button", () => logOut().catch((error: Error) => this.showProblem(error.message)), "Log out");
    const header = element("header", {}, brand(), this.notify, leave);
    this.element = part("div", "home", header, this.outage, this.problem, this.lists);
    const stops = [link.changes.add(() => this.draw()), notifier.changes.add(() => this.drawNotifier())];
    const redraws = setInterval(() => this.draw(), REDRAW_MS);
    signal.addEventListener("abort", () => {
      clearInterval(redraws);
      for (const stop of stops) stop();
    });
    this.drawNotifier();
    this.draw();
  }

  showProblem(text: string): void {
    this.problem.textContent = text;
  }

  private draw(): void {
    const { status, state, now, stateAt } = this.link;
    const isDown = status === "down";
    const stale = state ? " This list may be out of date." : "";
    const outage = isDown ? `The web server cannot be reached.${stale} Trying again…` : "";
    if (this.outage.textContent !== outage) this.outage.textContent = outage;
    // Nothing is shown until it is known that no login is needed.
    this.element.hidden = !state && !isDown;
    this.lists.hidden = !state;
    // A session that is listed may have ended since, and opening it would start it again.
    this.lists.inert = isDown;
    this.notify.hidden = this.creation.hidden = state?.is_read_only !== false;
    if (!state) return;
    const rows = new FleetRows(state, now, stateAt);
    const [needs, sessions] = [rows.needs(), rows.sessions()];
    this.needs.parentElement!.hidden = needs.length === 0;
    this.needsHeading.replaceChildren("Needs you ", part("span", "muted", `${needs.length}`));
    this.sessionsHeading.replaceChildren("Sessions ", part("span", "muted", `${sessions.length || ""}`));
    const none = state.is_read_only ? "No session is being shared." : "There are no sessions yet.";
    update(this.needs, needs);
    update(this.sessions, sessions.length > 0 ? sessions : [part("li", "card empty muted", none)]);
  }

  private drawNotifier(): void {
    const { state, problem } = this.notifier;
    this.notify.textContent = state === "on" ? "Mute" : "Notify me";
    this.notify.title = `${state === "on" ? "Stop notifications" : "Get a notification"} when an agent is blocked or done`;
    this.showProblem(problem);
  }

  private async toggleNotifier(): Promise<void> {
    const { notifier } = this;
    if (notifier.state === "on" || notifier.state === "off") await notifier.toggle();
    const { state } = notifier;
    if (state === "denied" || state === "unavailable") this.showProblem(NOTIFIER_HINTS[state]);
  }

  private follow(event: MouseEvent): void {
    const { pane, session } = (event.target as Element).closest<HTMLElement>("a[href]")?.dataset ?? {};
    if (event.ctrlKey || event.metaKey || event.shiftKey || !(pane || session)) return;
    event.preventDefault();
    if (pane) this.ways.goToPane(pane);
    else this.ways.goToSession(session!);
  }
}
