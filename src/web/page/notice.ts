import { INPUT_PROBLEMS, type InputProblem } from "../../protocol/input-queue.ts";
import { CLOSE_REASONS, SESSION_GONE } from "../../protocol/web.ts";
import type { Status } from "./connection.ts";
import { button, element } from "./dom.ts";

const TICK_MS = 250;
/** Keys that are closer together than this are taken to be meant for the terminal. */
const TYPING_PAUSE_MS = 700;

export type Ways = { tryNow(): void; reopen(): void; dismissInputProblem(): void; goToSessionList(): void };

/** Says, over the terminal, why it is not live. */
export class Notice {
  readonly element = element("div", { className: "notice", hidden: true });
  private ticker: number | undefined;
  private status: Status = { state: "idle" };
  private problem: InputProblem | undefined;

  constructor(private readonly ways: Ways) {}

  show(status: Status): void {
    clearInterval(this.ticker);
    this.status = status;
    this.element.dataset.state = status.state;
    this.element.hidden = status.state === "idle" || status.state === "connected";
    if (status.state === "closed") this.showClosed(status.reason);
    else if (this.problem && status.state !== "idle") this.showProblem(this.problem);
    else if (status.state === "reconnecting") this.showReconnecting(status.retryAt);
    else this.element.replaceChildren(...(this.element.hidden ? [] : [banner("Connecting…")]));
  }

  /** It waits for an answer, and has the keyboard's focus. */
  get isAsking(): boolean {
    return this.element.dataset.state === "closed";
  }

  showInputProblem(problem: InputProblem | undefined): void {
    this.problem = problem;
    this.show(this.status);
  }

  private showProblem(problem: InputProblem): void {
    this.element.dataset.state = "closed";
    this.element.hidden = false;
    const text = `${INPUT_PROBLEMS[problem]} Check the command line before you press Enter.`;
    this.showCard("Typing is paused", text, [button("button primary", this.ways.dismissInputProblem, "Continue")]);
  }

  private showReconnecting(retryAt: number | undefined): void {
    const detail = element("span", { className: "muted", ariaHidden: "true" }, "Reconnecting…");
    this.element.replaceChildren(banner("Connection lost", detail, button("button", this.ways.tryNow, "Try now")));
    if (retryAt === undefined) return;
    const tick = (): void => {
      detail.textContent = `Trying again in ${Math.max(1, Math.ceil((retryAt - Date.now()) / 1000))} s`;
    };
    tick();
    this.ticker = setInterval(tick, TICK_MS);
  }

  private showClosed(reason: string): void {
    const hasEnded = reason === SESSION_GONE || reason === CLOSE_REASONS.quit;
    const ways = [
      button("button primary", this.ways.goToSessionList, "All sessions"),
      ...(hasEnded ? [] : [button("button", this.ways.reopen, "Reconnect")]),
    ];
    this.showCard("Disconnected", reason, ways);
  }

  private showCard(title: string, reason: string, ways: HTMLElement[]): void {
    const card = element(
      "div",
      { className: "card", role: "alertdialog", ariaLabel: title, tabIndex: -1 },
      element("h2", {}, title),
      element("p", { className: "muted" }, reason),
      element("div", { className: "actions" }, ...ways),
    );
    this.element.replaceChildren(card);
    // Not a button: the user may still be typing.
    card.focus();
    // Nor may a Tab that was meant for the shell lead to one, which the next space would press.
    let lastKeyAt = performance.now();
    card.addEventListener("keydown", (event) => {
      if (event.target !== card || event.key === "Shift") return;
      if (event.key === "Tab" && event.timeStamp - lastKeyAt < TYPING_PAUSE_MS) event.preventDefault();
      lastKeyAt = event.timeStamp;
    });
  }
}

function banner(...contents: (Node | string)[]): HTMLElement {
  return element(
    "div",
    { className: "banner", role: "status" },
    element("span", { className: "spinner" }),
    ...contents,
  );
}
