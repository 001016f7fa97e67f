// Stores values that have been checked, and announces the change.

import type { Notification, OptionValue, TmuxServer } from "../model.ts";
import { globalStore, type Holder, type Place } from "./read.ts";
import { OPTIONS, type OptionName, type ValueOf } from "./table.ts";

function describe(holder: Holder | undefined): Partial<Notification> {
  if (!holder) return {};
  if ("window" in holder) return { window: holder.window, pane: holder };
  return "panes" in holder ? { window: holder } : { session: holder };
}

/** With no value, it is unset. */
export function storeOption(server: TmuxServer, { store, holder }: Place, name: string, value?: OptionValue): void {
  if (value === undefined) delete store[name];
  else store[name] = value;
  server.events.emit({ name: "option-changed", option: name, ...describe(holder) });
}

/** For the adapter's own changes, such as turning `automatic-rename` off. The holder must be of the option's scope. */
export function setOption<Name extends OptionName>(
  server: TmuxServer,
  name: Name,
  value: Exclude<ValueOf<Name>, object> | undefined,
  holder?: Holder,
): void {
  storeOption(server, { store: holder?.options ?? globalStore(server, OPTIONS.get(name)!.scope), holder }, name, value);
}
