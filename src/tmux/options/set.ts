// What `set-option` and `set-hook` do, once the option and its place are known.

import { basename } from "node:path";
import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { isExecutableFile } from "../../os/files/files.ts";
import type { TmuxServer } from "../model.ts";
import type { NamedOption } from "./names.ts";
import { type Items, inheritedValue, ownValue, type Place } from "./read.ts";
import { checkLength, newValue, withItem, withItems } from "./values.ts";
import { storeOption } from "./write.ts";

/** In one place. */
const MAX_OPTIONS = 10_000;

export function isSet(place: Place, { name, index }: NamedOption): boolean {
  const value = ownValue(place, name);
  return value !== undefined && (index === undefined || index in (value as Items));
}

export function unset(server: TmuxServer, place: Place, { name, index }: NamedOption): void {
  const value = ownValue(place, name);
  if (value === undefined) return;
  const kept = index === undefined ? undefined : { ...(value as Items) };
  delete kept?.[index!];
  storeOption(server, place, name, kept);
}

async function checkShell(server: TmuxServer, path: string): Promise<void> {
  // tmux as its own shell would open panes without end.
  const isShell = path.startsWith("/") && !["tmux", "girih"].includes(basename(path));
  if (!isShell || !(await server.host.files.run(path, isExecutableFile, path)))
    throw failed(`not a suitable shell: ${path}`);
}

/** A value that is refused leaves the option as it was. */
export function set(
  server: TmuxServer,
  place: Place,
  { name, index, declaration }: NamedOption,
  text: string | undefined,
  appends: boolean,
): Eventual<void> {
  const own = ownValue(place, name);
  if (declaration && declaration.separators === undefined) {
    const current = inheritedValue(server, place, name)!;
    const value = newValue(server, declaration, { text, current, appendTo: appends ? own?.toString() : undefined });
    if (name === "default-size" && !/^\d.*x\d/s.test(String(value))) throw failed(`value is invalid: ${value}`);
    const store = (): void => storeOption(server, place, name, value);
    return name === "default-shell" ? checkShell(server, String(value)).then(store) : store();
  }
  if (text === undefined) throw failed("empty value");
  if (!declaration) {
    if (own === undefined && Object.keys(place.store).length >= MAX_OPTIONS)
      throw failed(`too many options: at most ${MAX_OPTIONS}`);
    return storeOption(server, place, name, checkLength(appends ? (own ?? "") + text : text));
  }
  const items = (own ?? {}) as Items;
  const value =
    index === undefined
      ? withItems(server, declaration, appends ? items : {}, text)
      : withItem(server, declaration, items, { index, text, appends });
  storeOption(server, place, name, value);
}
