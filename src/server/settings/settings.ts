import { flagName } from "../../actions/core/arg.ts";
import { failed } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import type { Config, ConfigChange } from "../../config/config.ts";
import type { SavePreview } from "../../config/edit/line-changes.ts";
import { type ConfigLayer, combine, flatten } from "../../config/layer.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { Saved } from "../../config/load.ts";
import { fitToTty } from "../../config/look.ts";
import { tooLateFor } from "../../config/options/option-warnings.ts";
import { OPTIONS, type OptionName, type Options } from "../../config/options/options.ts";
import type { WatchServices } from "../../os/files/path-follower.ts";
import type { Attach } from "../../protocol/messages.ts";
import { startOnlyWarnings } from "../../protocol/start-only.ts";
import { markChanged } from "../../session/changes.ts";
import { everyone, leadingClient } from "../../session/lookup.ts";
import type { Client, Notice, Session } from "../../session/state.ts";
import type { AttachedClient } from "../clients/attached-client.ts";
import { type ClientConfig, readClientConfig } from "./config-reading.ts";
import { previewConfigChange, type SaveRequest, saveConfigChange } from "./config-saving.ts";
import { type ConfigSource, type KeptSettings, readOptions, readTextLayer } from "./config-source.ts";
import { SavedConfig } from "./saved-config.ts";

/** The most that a client may change at run time, measured as JSON. */
const MAX_PERSONAL_LENGTH = 4 * 1024 * 1024;
/** How many of an attaching client's warnings, and of its late flags, are shown. */
const MAX_BROUGHT_TEXTS = 16;

/** What sets one client's config apart from the session's. */
interface Personal {
  /** The file that the client named on attaching, which stands in for the session's. */
  saved?: SavedConfig;
  layers: ConfigLayer[];
}

export type PersonalSettings = Pick<Personal, "layers">;
export type Personalize = (client: Client, kept: PersonalSettings | undefined) => void;

function saveRequest({ file, source, layer }: SavedConfig, change: SaveRequest["change"]): SaveRequest {
  if (file === undefined) throw failed("This session was started with no config file, so there is none to save in.");
  return { file, source, saved: layer, change };
}

function firstOf(brought: readonly string[] = []): string[] {
  return brought.slice(0, MAX_BROUGHT_TEXTS);
}

/** Shows the first line of each, or clears the notice if there are none. */
function warn(client: Client, warnings: readonly string[]): void {
  const text = warnings.map((warning) => cleanLabel(warning.split("\n")[0]!)).join(" ");
  client.notice = text ? { level: "error", text } : undefined;
}

export interface SettingsServices extends WatchServices {
  readonly session: Session;
  readonly isEnding: boolean;
  readonly greeting: Notice | undefined;
  attachmentOf(client: Client): AttachedClient | undefined;
  tell(client: Client, error: unknown): void;
}

/**
 * Works out the session's config and each client's. From weakest to strongest: the saved file, the starting layout,
 * the `options` that the session was started with, then a client's own `options` and run-time changes.
 */
export class Settings {
  private readonly saved: SavedConfig;
  private readonly startLayers: ConfigLayer[];
  private readonly personal = new Map<Client, Personal>();
  /** What the attached clients have set of the options that hold for everyone. */
  private sharedOptions: Partial<Options> = {};

  constructor(
    private readonly runtime: SettingsServices,
    { source, saved, startLayers }: KeptSettings,
  ) {
    const { config } = runtime.session;
    this.saved = this.follow(source, saved, () =>
      everyone(runtime.session).filter((client) => !this.personal.get(client)?.saved),
    );
    const startOnly = Object.entries(config.options).filter(([name]) => OPTIONS[name as keyof Options]?.startOnly);
    const pinned: ConfigLayer = { options: Object.fromEntries(startOnly) };
    // A server that takes a session over finds them pinned already.
    this.startLayers =
      JSON.stringify(startLayers.at(-1)) === JSON.stringify(pinned) ? startLayers : [...startLayers, pinned];
  }

  watch(): void {
    this.saved.watch();
  }

  close(): void {
    this.saved.close();
  }

  reload(): void {
    void this.saved.reload();
  }

  kept(): KeptSettings {
    return { source: this.saved.source, saved: this.saved.saved, startLayers: this.startLayers };
  }

  keptFor(client: Client): PersonalSettings | undefined {
    const layers = this.personal.get(client)?.layers;
    return layers?.length ? { layers } : undefined;
  }

  /** Reads an attaching client's own config and options, or throws. The function that it returns applies them. */
  prepare(attach: Attach): Eventual<Personalize> {
    const { place, options } = attach;
    const { files, session } = this.runtime;
    const flags = readOptions(options ?? {});
    const source =
      place && !Bun.deepEquals(place, this.saved.source.place) ? { ...this.saved.source, place, flags } : undefined;
    const path = place?.configFile ?? place?.configFolder ?? this.saved.file ?? session.cwd;
    const reading: Eventual<ClientConfig> =
      source || Object.keys(flags).length > 0
        ? files.run(path, readClientConfig, source, flags, this.sharedLayers({ layers: [] }), session.cwd)
        : { saved: undefined, layer: { options: flags }, warnings: [] };
    return andThen(reading, (own) => (client, kept) => {
      const saved = source && own.saved && this.follow(source, own.saved, () => [client]);
      saved?.watch();
      this.personal.set(client, { saved, layers: kept?.layers ?? (options ? [own.layer] : []) });
      this.apply(client);
      this.shareOptions();
      const { trouble } = saved ?? this.saved;
      // A client that is coming back has been told.
      const told = attach.resume === undefined ? this.warningsFor(attach, flags, own.warnings) : [];
      if (trouble || told.length > 0) warn(client, trouble ? [trouble, ...told] : told);
    });
  }

  private warningsFor({ warnings, lateFlags }: Attach, flags: Partial<Options>, ofFlags: readonly string[]): string[] {
    const lateOptions = this.tooLateForClients(flags).map((name) => `--${flagName(name)}`);
    return [...firstOf(warnings), ...ofFlags, ...startOnlyWarnings([...firstOf(lateFlags), ...lateOptions])];
  }

  /** Those of the options that a client cannot change any more. */
  private tooLateForClients(options: Partial<Options>): OptionName[] {
    return tooLateFor(this.runtime.session, options).filter((name) => !OPTIONS[name].perClient);
  }

  forget(client: Client): void {
    this.personal.get(client)?.saved?.close();
    this.personal.delete(client);
    this.shareOptions();
  }

  /** The config file that the session reads, or would read if it existed. */
  configFile(): string | undefined {
    return this.saved.file;
  }

  /** It is done at once unless the change has text to read, which may name files. */
  change(client: Client, change: ConfigChange): Eventual<void> {
    const { text } = change;
    if (text === undefined) return this.applyChange(client, change, { layer: {}, warnings: [] });
    const { files, session } = this.runtime;
    const { file = session.cwd, layer } = this.personal.get(client)?.saved ?? this.saved;
    return files.run(file, readTextLayer, text, session.cwd, layer).then((read) => {
      if (!everyone(session).includes(client)) throw failed("The client has left.");
      this.applyChange(client, change, read);
    });
  }

  private applyChange(
    client: Client,
    change: ConfigChange,
    { layer: read, warnings }: ReturnType<typeof readTextLayer>,
  ): void {
    const { options, text, keyEdits = [], dark, warns } = change;
    const personal = this.personal.getOrInsertComputed(client, () => ({ layers: [] }));
    const layer = {
      ...read,
      options: { ...read.options, ...options },
      keyEdits: [...(read.keyEdits ?? []), ...keyEdits],
    };
    if (options || text !== undefined || keyEdits.length > 0) this.keep(personal, [...personal.layers, layer]);
    const hasTurned = dark !== undefined && dark !== client.dark;
    client.dark = dark ?? client.dark;
    this.apply(client);
    if (this.shareOptions()) markChanged(this.runtime.session);
    if (warns) warn(client, [...warnings, ...startOnlyWarnings(this.tooLateForClients(layer.options))]);
    const { session } = this.runtime;
    if (!hasTurned || client !== leadingClient(session)) return;
    for (const pane of Object.values(session.panes)) session.paneRuntime.screenOf(pane)?.terminal.themeChanged();
  }

  private sharedLayers({ saved }: Personal): ConfigLayer[] {
    return saved ? [saved.layer] : [this.saved.layer, ...this.startLayers];
  }

  private keep(personal: Personal, layers: readonly ConfigLayer[]): void {
    const flat = flatten(this.sharedLayers(personal), layers);
    if (JSON.stringify(flat).length > MAX_PERSONAL_LENGTH)
      throw failed("A client's changes to the config may come to at most 4 MiB.", "Attach again to start afresh.");
    personal.layers = [flat];
  }

  /** What a client's config is made of: the layers that it shares with others, and its own over them. */
  layersOf(client: Client): { shared: ConfigLayer[]; own: ConfigLayer[] } {
    const personal = this.personal.get(client) ?? { layers: [] };
    return { shared: this.sharedLayers(personal), own: personal.layers };
  }

  async previewSave(client: Client, change: SaveRequest["change"]): Promise<SavePreview> {
    const request = saveRequest(this.personal.get(client)?.saved ?? this.saved, change);
    return await this.runtime.files.run(request.file, previewConfigChange, request);
  }

  /** Writes a change that the client already has into its config file. Returns the path of the backup. */
  async save(client: Client, change: SaveRequest["change"]): Promise<string | undefined> {
    const saved = this.personal.get(client)?.saved ?? this.saved;
    let succeeded = false;
    let backup: string | undefined;
    try {
      const request = saveRequest(saved, change);
      backup = await this.runtime.files.run(request.file, saveConfigChange, request);
      succeeded = true;
    } finally {
      this.runtime.session.events.emit({ type: "config_saved", file: saved.file, succeeded });
    }
    if (this.runtime.isEnding) return backup;
    await saved.reload();
    this.dropSavedChanges(client);
    return backup;
  }

  /** Drops a client's own changes once the file has them, so that it follows later edits of the file. */
  private dropSavedChanges(client: Client): void {
    const personal = this.personal.get(client);
    if (!personal) return;
    const shared = this.sharedLayers(personal);
    const config = combine(shared);
    const own = flatten(shared, personal.layers);
    const differing = Object.entries(own.options ?? {}).filter(
      ([name, value]) => !Bun.deepEquals(value, config.options[name as OptionName]),
    );
    const isAllSaved = Bun.deepEquals(config, combine([...shared, own]));
    personal.layers = isAllSaved ? [] : [{ ...own, options: Object.fromEntries(differing) }];
    this.apply(client);
    this.shareOptions();
  }

  private follow(source: ConfigSource, saved: Saved, users: () => readonly Client[]): SavedConfig {
    const { runtime } = this;
    return new SavedConfig(runtime, source, saved, {
      reloaded: (warning, changed) => {
        this.applyToAll();
        const late = tooLateFor(runtime.session, changed);
        for (const client of users()) {
          // A client that saves a change of its own has it already.
          const missed = late.filter(
            (name) => !OPTIONS[name].perClient || client.config.options[name] !== changed[name],
          );
          const told = warning ? [warning] : startOnlyWarnings(missed);
          // A server that takes a session over reads the config again, which is no reason to take its greeting down.
          if (told.length > 0 || client.notice?.text !== runtime.greeting?.text) warn(client, told);
        }
        markChanged(runtime.session);
      },
      failed: (error) => {
        for (const client of users()) runtime.tell(client, error);
      },
    });
  }

  /** Applies clients' `shared` options to everyone, the later client winning. Returns whether any has changed. */
  private shareOptions(): boolean {
    const layers = [...this.personal.values()].flatMap((personal) => personal.layers);
    const given = layers.flatMap(({ options = {} }) => Object.entries(options));
    const shared = Object.fromEntries(given.filter(([name]) => OPTIONS[name as keyof Options]?.shared));
    if (Bun.deepEquals(shared, this.sharedOptions)) return false;
    this.sharedOptions = shared;
    this.applyToAll();
    return true;
  }

  private applyToAll(): void {
    const { session } = this.runtime;
    const before = session.config;
    session.config = combine([this.saved.layer, ...this.startLayers, { options: this.sharedOptions }]);
    if (session.config.frameStyle !== before.frameStyle) session.frameStyle = session.config.frameStyle;
    for (const client of everyone(session)) this.apply(client);
  }

  private configOf(client: Client): Config {
    const { config } = this.runtime.session;
    const personal = this.personal.get(client);
    const followsTty = client.dark !== undefined && config.options.theme_dark !== undefined;
    if (!personal || !(personal.saved || personal.layers.length > 0 || followsTty)) return config;
    return combine([...this.sharedLayers(personal), ...personal.layers], { dark: client.dark });
  }

  /** Call it again when more is known of the client's terminal. */
  apply(client: Client): void {
    const before = client.config;
    const { darkBackground, dark, hasOnly16Colors = false, drawsPowerline = false } = client;
    client.config = fitToTty(this.configOf(client), { dark: darkBackground ?? dark, hasOnly16Colors, drawsPowerline });
    if (client.mode === before.baseMode) client.mode = client.config.baseMode;
    this.runtime.attachmentOf(client)?.configChanged();
    markChanged(this.runtime.session);
  }
}
