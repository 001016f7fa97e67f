// The part of an agent's declaration that says what `girih agent install` sets up, and how KDL spells it.
// Paths are as `expandPath` takes them, and a relative one starts in the agent's `folder`.

import { REPORTED_STATES, type ReportedState } from "../../../protocol/info.ts";
import { choice, type Form, integer, record, repeated, single, text, words } from "../../kdl/forms.ts";
import { stringOf } from "../../kdl/nodes.ts";
import { quoteKdl } from "../../kdl/strings.ts";

const MAX_HOOKS = 30;
const MAX_TIMEOUT = 600_000;

export interface Hook {
  event: string;
  matcher?: string;
  /** With none, the hook only reports the conversation. */
  state?: ReportedState;
}

/** Commands under `hooks.EVENT[].hooks[]` in a JSON or TOML file. */
export interface HookSettings {
  file: string;
  /** In the agent's own unit. */
  timeout?: number;
  on: readonly Hook[];
}

export interface McpSettings {
  /** The first that exists, else the last. */
  files: readonly string[];
  /** The table of servers, which gets one named `girih`. */
  key: string;
  /** That server, as JSON. The string "{girih}" stands for the program. */
  entry: string;
}

export interface InstallDeclaration {
  /** Where the agent keeps the user's settings. */
  folder: string;
  hooks?: HookSettings;
  /** For an agent whose hooks are code: a JavaScript file of girih's own. It is added only once the path `needs` exists. */
  plugin?: { file: string; source: string; needs?: string };
  mcp?: McpSettings;
  /** The folder of the user's skills. */
  skills?: string;
  /** What the user should know once it is installed. */
  note?: string;
}

function isJsonObject(source: string | undefined): boolean {
  try {
    return JSON.parse(source ?? "").constructor === Object;
  } catch {
    return false;
  }
}

const jsonObject: Form<string> = single(
  "a string that holds a JSON object",
  (given) => (isJsonObject(stringOf(given)) ? stringOf(given) : undefined),
  quoteKdl,
);

const hook = record<Hook>({ event: text, matcher: text, state: choice(REPORTED_STATES) }, { required: ["event"] });

export const installForm: Form<InstallDeclaration> = record<InstallDeclaration>(
  {
    folder: text,
    hooks: record<HookSettings>(
      { file: text, timeout: integer(1, MAX_TIMEOUT), on: repeated(hook, MAX_HOOKS) },
      { required: ["file", "on"] },
    ),
    plugin: record<NonNullable<InstallDeclaration["plugin"]>>(
      { file: text, source: text, needs: text },
      { required: ["file", "source"] },
    ),
    mcp: record<McpSettings>({ files: words, key: text, entry: jsonObject }, { required: ["files", "key", "entry"] }),
    skills: text,
    note: text,
  },
  { required: ["folder"] },
);
