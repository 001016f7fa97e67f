import type { ErrorDetails } from "../../base/errors.ts";
import type { Config } from "../../config/config.ts";
import { pageConfig } from "../../config/page-config.ts";
import type { ServerControl, SessionControl, TextQuery } from "../../protocol/web.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { followCursor } from "../../session/mobile/view.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { readText } from "../../session/view/read-text.ts";
import { sceneFor, type ViewServices } from "../frames/view.ts";
import type { Nesting } from "../nesting/nesting.ts";
import type { AttachedClient } from "./attached-client.ts";
import { readControl } from "./browser-control.ts";
import type { MobileServices } from "./mobile-link.ts";
import { MobileLink } from "./mobile-link.ts";

/** These change nothing but what the sender itself sees. */
const FOR_WATCHERS: readonly SessionControl["type"][] = [
  "DescribeDevice",
  "SetMobileRenderPreferences",
  "Pan",
  "SetDark",
  "ReadText",
  "Detach",
];

export interface BrowserServices extends MobileServices, ViewServices {
  readonly nesting: Pick<Nesting, "outerSaid">;
  explain(error: unknown): ErrorDetails;
}

/** The control channel of a client that has come through the web server. */
export class Browser {
  private readonly mobile: MobileLink;
  private toldName: string;
  private toldConfig: Config | undefined;

  constructor(
    private readonly runtime: BrowserServices,
    private readonly attachment: AttachedClient,
    isTerminal: boolean,
    readonly send: (control: ServerControl) => void,
  ) {
    this.toldName = runtime.session.name;
    this.tellConfig();
    this.mobile = new MobileLink(runtime, attachment.client, isTerminal, send);
  }

  receive(json: unknown): void {
    try {
      const control = readControl(json);
      if (control && (!this.attachment.client.watching || FOR_WATCHERS.includes(control.type))) this.obey(control);
    } catch (error) {
      this.send({ type: "LogError", lines: [this.runtime.explain(error).message] });
    }
  }

  sessionChanged(): void {
    const { name } = this.runtime.session;
    if (name !== this.toldName) this.send({ type: "SwitchedSession", new_session_name: name });
    this.toldName = name;
    this.tellConfig();
    this.mobile.sessionChanged();
  }

  printed(screen: PaneScreen): void {
    this.mobile.printed(screen);
  }

  stop(): void {
    this.mobile.stop();
  }

  private obey(control: SessionControl): void {
    const { runtime, attachment } = this;
    const { client } = attachment;
    if (control.type === "SetDark") attachment.setDark(control.dark);
    else if (control.type === "ReadText") this.answer(control.id, control);
    else if (control.type === "CopySelection") this.copySelection();
    else if (control.type === "Detach") attachment.end({ type: "ended", reason: "detached" });
    else if (control.type === "NestedSessionFrameFromHost")
      runtime.nesting.outerSaid(attachment, Buffer.from(control.payload_bytes).toString("base64"));
    else if (control.type === "SoftKeyboardVisibilityChanged")
      runtime.session.events.emit({ type: "soft_keyboard", client, isVisible: control.visible });
    else this.mobile.receive(control);
  }

  /** Reads the client's own scene, so a watcher is told of no pane that it is not shown. */
  private answer(id: number, query: TextQuery): void {
    const { runtime } = this;
    const { client } = this.attachment;
    reconcile(runtime.session);
    // Of watchers who share their frames, only the first has had its view moved.
    followCursor(runtime.session, client);
    const focused = focusedPane(runtime.session, client);
    const screen = focused && runtime.session.paneRuntime.screenOf(focused, client);
    const separators = client.config.options.word_separators;
    const found = readText(sceneFor(runtime, client), screen, query, separators, client.watching);
    this.send({ type: "Text", id, ...found });
  }

  private copySelection(): void {
    const { runtime } = this;
    const { client } = this.attachment;
    const pane = focusedPane(runtime.session, client);
    if (pane && runtime.session.paneRuntime.screenOf(pane, client)?.selection)
      runtime.run(client, [{ name: "copy-unless-blank", args: { paneId: pane.id } }]);
  }

  private tellConfig(): void {
    const [before, { config }] = [this.toldConfig, this.attachment.client];
    if (config === before) return;
    this.toldConfig = config;
    const page = pageConfig(config);
    if (!before || !Bun.deepEquals(page, pageConfig(before))) this.send({ type: "SetConfig", ...page });
  }
}
