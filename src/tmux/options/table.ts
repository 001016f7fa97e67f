// Every option and hook of tmux 3.6a, in the order in which `show-options` lists them.

import type { OptionDeclaration } from "./declaration.ts";
import { HOOKS } from "./table/hooks.ts";
import { SERVER_OPTIONS } from "./table/server.ts";
import { SESSION_OPTIONS } from "./table/session.ts";
import { WINDOW_OPTIONS } from "./table/window.ts";

const TABLE = { ...SERVER_OPTIONS, ...SESSION_OPTIONS, ...WINDOW_OPTIONS, ...HOOKS };

export type OptionName = keyof typeof TABLE;
export type HookName = keyof typeof HOOKS;
export type ValueOf<Name extends OptionName> = (typeof TABLE)[Name]["default"];

export const OPTIONS: ReadonlyMap<string, OptionDeclaration> = new Map(Object.entries(TABLE));
