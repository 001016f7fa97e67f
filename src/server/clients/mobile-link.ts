import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { MobileState, ServerControl, SessionControl } from "../../protocol/web.ts";
import { markChanged } from "../../session/changes.ts";
import { askForFit, isFitted } from "../../session/mobile/fit.ts";
import { decideMobile, isBrowser, isUndecided, setPreferences } from "../../session/mobile/mobile.ts";
import { followCursor, panBy } from "../../session/mobile/view.ts";
import type { Client, Session } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { AttachedClient } from "./attached-client.ts";
import { mobileStateOf, paneIdOf, withTimes } from "./mobile-state.ts";

const STATE_INTERVAL_MS = 100;
/** A page that has not said what it is by then counts as a terminal. Until then it has no say in the size of a tab. */
const DESCRIPTION_LIMIT_MS = 1000;

type Control<Type extends SessionControl["type"]> = Extract<SessionControl, { type: Type }>;

export interface MobileServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly isEnding: boolean;
  attachmentOf(client: Client): AttachedClient | undefined;
  noteInput(client: Client): void;
  run(client: Client, calls: readonly ActionCall[]): void;
}

/** Mobile mode for one client of the web server: what its page asks for, and the state that the page draws from. */
export class MobileLink {
  private readonly pace: Timer;
  private readonly timeout: Timer;
  private sent: MobileState | undefined;
  private hasSent = false;
  /** The screens whose dialogs are in the state. */
  private quoted = new Set<PaneScreen | undefined>();
  private checkedAt = Number.NEGATIVE_INFINITY;
  /** The page's last description held a choice of the user's. */
  private hasChosen = false;

  constructor(
    private readonly runtime: MobileServices,
    private readonly client: Client,
    isTerminal: boolean,
    private readonly send: (control: ServerControl) => void,
  ) {
    this.pace = runtime.loop.timer(() => this.sendState());
    this.timeout = runtime.loop.timer(() => {
      if (!isUndecided(client) || runtime.isEnding) return;
      setPreferences(client, { device: "terminal" });
      markChanged(runtime.session);
    });
    if (isUndecided(client) && isTerminal) setPreferences(client, { device: "terminal" });
    if (isUndecided(client)) this.timeout.setIn(DESCRIPTION_LIMIT_MS);
    this.sessionChanged();
  }

  receive(control: SessionControl): void {
    const { runtime, client } = this;
    if (runtime.isEnding) return;
    if (control.type === "DescribeDevice") this.describe(control);
    else if (control.type === "SetMobileRenderPreferences") this.prefer(control);
    else if (control.type === "Pan") this.pan(control);
    else if (control.type === "FocusPane") this.run({ name: "focus-pane-id", args: { paneId: paneIdOf(control) } });
    else if (control.type === "SwitchSession") this.run({ name: "switch-session", args: { name: control.name } });
    else if (control.type === "GoToPane") this.run({ name: "go-to-pane", args: { uid: control.uid } });
    else if (control.type === "ClosePane") this.run({ name: "close-pane", args: { paneId: paneIdOf(control) } });
    else if (control.type === "NewTab") this.run({ name: "new-tab" });
    else if (control.type === "NewPaneInTab" && !client.watching) this.openPane(control.tab_id);
  }

  sessionChanged(): void {
    if (isBrowser(this.client) && !this.pace.isSet)
      this.pace.setIn(Math.max(0, this.checkedAt + STATE_INTERVAL_MS - performance.now()));
  }

  printed(screen: PaneScreen): void {
    if (this.quoted.has(screen)) this.sessionChanged();
  }

  stop(): void {
    this.pace.cancel();
    this.timeout.cancel();
  }

  private describe({ is_phone, wants_mobile }: Control<"DescribeDevice">): void {
    const chosen = wants_mobile ?? undefined;
    setPreferences(this.client, { device: is_phone ? "phone" : "desktop" });
    // A page that never chose must not clear a choice that was made with a key.
    if (chosen !== undefined || this.hasChosen) setPreferences(this.client, { chosen });
    this.hasChosen = chosen !== undefined;
    this.sent = undefined;
    this.preferencesChanged();
  }

  private prefer({ single_pane, fit }: Control<"SetMobileRenderPreferences">): void {
    const { client } = this;
    const { session } = this.runtime;
    if (!isBrowser(client)) return;
    // A page that has not had this session's state yet is only repeating its settings from the last session.
    const isRepeated = !this.hasSent;
    decideMobile(client);
    // The message carries both toggles, so `fit` counts as a request only if it differs from the present state.
    const isFitAsked = fit !== isFitted(session, client) && !isRepeated && !client.watching;
    setPreferences(client, { wholeTab: !single_pane });
    if (isFitAsked) askForFit(session, client, fit);
    this.preferencesChanged();
  }

  private pan({ columns, rows }: Control<"Pan">): void {
    const { runtime, client } = this;
    // Otherwise a frame that is still due would follow the cursor, and undo the pan.
    followCursor(runtime.session, client);
    if (panBy(runtime.session, client, { x: columns, y: rows })) markChanged(runtime.session);
  }

  private openPane(tabId: number): void {
    this.run({ name: "go-to-tab-by-id", args: { tabId } });
    if (this.client.view.tabId === tabId) this.run({ name: "new-pane" });
  }

  private run(call: ActionCall): void {
    const { runtime, client } = this;
    if (client.watching) return;
    runtime.noteInput(client);
    // A page asks its own questions.
    runtime.session.clientRuntime.runConfirmed(client, call);
  }

  private preferencesChanged(): void {
    markChanged(this.runtime.session);
    this.sessionChanged();
  }

  private sendState(): void {
    const { client, runtime } = this;
    const { session } = runtime;
    // Whether the client is mobile is decided by `reconcile`, after which `sessionChanged` is called again.
    if (runtime.isEnding || session.needsReconcile) return;
    this.checkedAt = performance.now();
    const state = mobileStateOf(session, client);
    const asking = state.panes.filter(({ dialog }) => dialog !== undefined);
    this.quoted = new Set(asking.map((pane) => session.paneRuntime.screenOf(session.panes[paneIdOf(pane)]!)));
    if (Bun.deepEquals(state, this.sent)) return;
    this.sent = state;
    this.hasSent = true;
    this.send({ type: "MobileState", payload: withTimes(session, state) });
  }
}
