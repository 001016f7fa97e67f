import type { Theme } from "../../config/themes/theme.ts";
import type { Size } from "../../layout/rect.ts";
import type { Plugin, PluginFactory, PluginHost } from "../api/api.ts";
import type { PermissionPrompt } from "../api/permissions.ts";

export type PromptRenderer = (prompt: PermissionPrompt, theme: Theme, size: Size) => string;

/** girih's own plugins and pages. They are in ui/, and the server hands them in. */
export interface Builtins {
  /** Bars and overlays. They only show the session, so they run only while they are in sight. */
  readonly bars: Readonly<Record<string, PluginFactory>>;
  /** They run in sight or not. Each is loaded when it is first opened. */
  readonly apps: Readonly<Record<string, () => Promise<{ start: PluginFactory }>>>;
  /** The URL of a background app that has nothing to do until a client uses the pointer, and so starts only then. */
  readonly pointerApp: string;
  /** Stands in for a plugin that could not be loaded or has failed. */
  unavailable(host: PluginHost, reason: string, looksLikeBar: (size?: Size) => boolean): Plugin;
  renderPrompt: PromptRenderer;
}
