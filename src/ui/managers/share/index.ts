import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { CommandResult } from "../../../plugins/api/registry.ts";
import { TextField } from "../../kit/field.ts";
import type { PageKey } from "../../kit/footer.ts";
import type { Page } from "../../kit/frame.ts";
import type { Line } from "../../kit/line.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { type ServerStatus, type Sharing, sessionUrl, summary } from "./summary.ts";

type Token = CommandResult<"ListWebLoginTokens">[number];

type Screen =
  | { kind: "creating"; name: TextField; readOnly: boolean }
  | { kind: "created"; name: string; token: string; readOnly: boolean; isRevealed?: boolean }
  | { kind: "renaming"; name: TextField; oldName: string };

/** Other processes start the server and change the tokens too, so both are looked at again while the page is in sight. */
const REFRESH_SECONDS = 1;

function accessOf(readOnly: boolean): string {
  return readOnly ? "read-only" : "full";
}

function describeAccess({ readOnly, sessions, expiresAt, hasExpired }: Token): string {
  if (hasExpired) return "expired";
  const limits = [sessions && `for ${sessions.join(", ")}`, expiresAt && `until ${expiresAt.slice(0, -3)}`];
  return [accessOf(readOnly), ...limits].filter(Boolean).join(" ");
}

function meaningOf(readOnly: boolean): string {
  return readOnly
    ? "Whoever has it can watch shared sessions, and cannot type."
    : "Whoever has it can open a shell as you, even if no session is shared.";
}

/** Runs the web server, shares this session, and keeps the login tokens. */
class Share extends Manager {
  private readonly tokens = new List<Token>({
    columns: [
      { title: "Login token", text: ({ name }) => name, tone: "name" },
      { title: "Access", text: describeAccess },
      { title: "Created (UTC)", text: ({ createdAt }) => createdAt, tone: "faint" },
    ],
    empty: "No login tokens yet. A browser needs one to log in.",
  });
  private server: ServerStatus | undefined;
  private sharing: Sharing | undefined;
  private screen: Screen | undefined;
  private isVisible = false;
  private isTimerSet = false;

  constructor(host: PluginHost) {
    super(host, "Share");
    host.subscribe("WebServerStatus", "FailedToStartWebServer", "ModeUpdate", "SessionUpdate", "Visible", "Timer");
  }

  protected override receive(event: PluginEvent): void {
    if (event.type === "WebServerStatus") this.server = event.data;
    else if (event.type === "FailedToStartWebServer") this.say(event.data, "bad");
    else if (event.type === "ModeUpdate") {
      const { sessionName, webSharing } = event.data;
      this.sharing = { webClients: 0, ...this.sharing, sessionName, state: webSharing };
    } else if (event.type === "SessionUpdate" && this.sharing) {
      this.sharing.webClients = event.data.live[0]?.webClients ?? 0;
    } else if (event.type === "Visible" || event.type === "Timer") {
      if (event.type === "Visible") this.isVisible = event.data;
      else this.isTimerSet = false;
      if (this.isVisible) this.attempt(() => this.refresh());
    }
  }

  protected page(): Page {
    const { screen } = this;
    if (!screen) return this.mainPage();
    if (screen.kind === "creating") return this.creatingPage(screen);
    return screen.kind === "created" ? this.createdPage(screen) : this.renamingPage(screen);
  }

  private mainPage(): Page {
    const { server } = this;
    const sharing = this.sharing && { ...this.sharing, watchers: this.mode?.watchers };
    const noWatchers = sharing?.watchers !== undefined;
    const toggleWatchers = (): unknown =>
      this.host.command("RunActions", [{ name: "share-session", args: { noWatchers } }]);
    const token = this.tokens.selected;
    const url = sessionUrl(server, sharing) ?? server?.url;
    const keys: (PageKey | false | undefined)[] = [
      server?.state === "offline" && { keys: ["w"], label: "Start server", run: () => this.startServer() },
      server?.url !== undefined && { keys: ["w"], label: "Stop server", run: () => this.askToStopServer() },
      sharing?.state === "off" && { keys: ["s"], label: "Share", run: () => this.host.command("ShareCurrentSession") },
      sharing?.state === "on" && { keys: ["s"], label: "Stop sharing", run: () => this.stopSharing(sharing) },
      sharing?.state === "on" && {
        keys: ["a"],
        label: noWatchers ? "No watchers" : "Allow watchers",
        run: toggleWatchers,
      },
      url !== undefined && { keys: ["c"], label: "Copy address", run: () => this.copy(url, "the address") },
      { keys: ["n"], label: "New token", run: () => this.askToCreate() },
      token && { keys: ["r"], label: "Rename", run: () => this.askToRename(token) },
      token && { keys: ["x", "Delete"], label: "Revoke", run: () => this.askToRevoke(token) },
      token && { keys: ["Ctrl x"], label: "Revoke all", run: () => this.askToRevokeAll() },
      { keys: CANCEL_KEYS, label: "Close", run: () => this.leave() },
    ];
    return { top: summary(this.ink, server, sharing), body: this.tokens, keys: keys.flatMap((key) => key || []) };
  }

  private creatingPage(screen: Screen & { kind: "creating" }): Page {
    const { ink } = this;
    const { name, readOnly } = screen;
    const access = [ink.text("Access: ", "title"), ink.text(accessOf(readOnly))];
    const toggle = (): void => this.show({ ...screen, readOnly: !readOnly });
    return {
      top: [[ink.text("New login token", "name")], [], name, access, [], ...this.remark(meaningOf(readOnly))],
      keys: [
        { keys: ["Enter"], label: "Create", run: () => this.create(name.text.trim() || undefined, readOnly) },
        { keys: ["Tab", "Shift Tab"], label: readOnly ? "Full access" : "Read-only", run: toggle },
        this.backKey("Back"),
      ],
    };
  }

  private createdPage(screen: Screen & { kind: "created" }): Page {
    const { ink } = this;
    const { name, token, readOnly, isRevealed } = screen;
    // A watcher sees this page too, and a full token would let it type.
    const mayBeWatched = this.mode?.watchers !== undefined && this.tokens.items.some((each) => each.readOnly);
    const isHidden = mayBeWatched && !readOnly && !isRevealed;
    const reveal = { keys: ["v"], label: "Show it", run: () => this.show({ ...screen, isRevealed: true }) };
    return {
      top: [
        [ink.text(name, "name"), ink.text(` (${accessOf(readOnly)})`)],
        [],
        ...(isHidden
          ? ink.wrap("Hidden, since those with a read-only token could see it here.", this.columns, "bad")
          : ink.wrap(token, this.columns, "accent")),
        [],
        ...ink.wrap("Copy it now: it will not be shown again.", this.columns),
        ...this.remark(meaningOf(readOnly)),
      ],
      keys: [
        { keys: ["c"], label: "Copy", run: () => this.copy(token, "the token") },
        ...(isHidden ? [reveal] : []),
        // Not Enter, which has just been pressed: a second press would lose the token unseen.
        this.backKey("Done"),
      ],
    };
  }

  private renamingPage({ name, oldName }: Screen & { kind: "renaming" }): Page {
    return {
      top: [[this.ink.text(`Rename ${oldName}`, "name")], [], name],
      keys: [
        { keys: ["Enter"], label: "Rename", run: () => this.rename(oldName, name.text.trim()) },
        this.backKey("Back"),
      ],
    };
  }

  private remark(text: string): Line[] {
    return this.ink.wrap(text, this.columns, "faint");
  }

  private backKey(label: string): PageKey {
    return { keys: CANCEL_KEYS, label, run: () => this.show(undefined) };
  }

  private show(screen: Screen | undefined): void {
    this.screen = screen;
  }

  private async refresh(): Promise<void> {
    if (!this.isTimerSet) this.host.command("SetTimeout", REFRESH_SECONDS);
    this.isTimerSet = true;
    this.host.command("QueryWebServerStatus");
    await this.listTokens();
  }

  private async listTokens(selected?: string): Promise<void> {
    this.tokens.setItems(await this.host.command("ListWebLoginTokens"));
    if (selected !== undefined) this.tokens.select(({ name }) => name === selected);
  }

  private async copy(text: string, what: string): Promise<void> {
    await this.host.command("CopyToClipboard", text);
    this.say(`Copied ${what}.`);
  }

  private startServer(): void {
    this.host.command("StartWebServer");
    this.server = { state: "starting" };
  }

  private askToStopServer(): void {
    this.confirm("Stop the web server? The web clients of all sessions will be disconnected.", () => {
      this.host.command("StopWebServer");
      this.server = { state: "stopping" };
    });
  }

  private stopSharing({ webClients }: Sharing): unknown {
    const stop = (): unknown => this.host.command("StopSharingCurrentSession");
    return webClients === 0 ? stop() : this.confirm("Stop sharing? Its web clients will be disconnected.", stop);
  }

  private askToCreate(): void {
    this.show({ kind: "creating", name: new TextField("Name:", "optional"), readOnly: false });
  }

  private async create(name: string | undefined, readOnly: boolean): Promise<void> {
    const form = this.screen;
    // The form goes at once, so that a second Enter makes no second token.
    this.show(undefined);
    try {
      const created = await this.host.command("GenerateWebLoginToken", { name, readOnly });
      await this.listTokens(created.name).finally(() => this.show({ kind: "created", ...created, readOnly }));
    } catch (error) {
      this.screen ??= form;
      throw error;
    }
  }

  private askToRename({ name: oldName }: Token): void {
    const name = new TextField("New name:", "");
    name.text = oldName;
    this.show({ kind: "renaming", name, oldName });
  }

  private async rename(name: string, newName: string): Promise<void> {
    await this.host.command("RenameWebLoginToken", { name, newName });
    this.show(undefined);
    await this.listTokens(newName);
  }

  private askToRevoke({ name }: Token): void {
    this.confirm(`Revoke ${name}? Whoever logged in with it will be disconnected.`, async () => {
      await this.host.command("RevokeWebLoginToken", name);
      this.say(`Revoked ${name}.`);
      await this.listTokens();
    });
  }

  private askToRevokeAll(): void {
    this.confirm("Revoke all tokens? Every web client will be disconnected.", async () => {
      await this.host.command("RevokeAllWebLoginTokens");
      this.say("Revoked all tokens.");
      await this.listTokens();
    });
  }
}

export function start(host: PluginHost): Plugin {
  return new Share(host);
}
