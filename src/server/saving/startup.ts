// What a session was started with besides its panes: its layout's config, its `options` and its flags.

import { integer, optional, record, text } from "../../base/shape.ts";
import type { ConfigLayer } from "../../config/layer.ts";
import type { StartFlags } from "../../protocol/messages.ts";
import { configLayer } from "../recovery/records/config.ts";

export interface Startup extends Pick<StartFlags, "maxPanes" | "dataFolder"> {
  config: ConfigLayer;
}

const stored = optional(
  record<Startup>({ config: configLayer, maxPanes: optional(integer), dataFolder: optional(text) }),
);

/** Omits the options that only select a session, and those that would share a resurrected session on the web. */
export function startupToSave([inLayout, flags]: readonly ConfigLayer[], start: StartFlags | undefined): Startup {
  const all = { ...inLayout?.options, ...flags?.options };
  const { session_name, attach_to_session, default_layout, web_sharing, web_server, ...options } = all;
  return { config: { ...inLayout, options }, maxPanes: start?.maxPanes, dataFolder: start?.dataFolder };
}

/** A setting that this version does not know is dropped. */
export function readStartup(value: unknown): Startup | undefined {
  return stored(value, { path: "startup", dropped: () => {} });
}
