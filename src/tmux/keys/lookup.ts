// Finds the binding of a client's key, and moves the client between key tables.

import type { Timer } from "../../os/loop/loop.ts";
import { paneModeOf } from "../draw/pane-mode.ts";
import type { Binding, TmuxClient, TmuxPane, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { modeOf } from "./copy/mode.ts";
import { keyTables, setKeyTable, usualKeyTable } from "./tables.ts";

/** `used` is a prefix, or a key that had no binding after one. */
export type Match = Binding | "used" | "unbound";

/** The first of a key's names that a table has, or else `Any`. */
export function bindingIn(server: TmuxServer, tableName: string, names: readonly string[]): Binding | undefined {
  const table = keyTables(server).get(tableName);
  for (const name of names) if (table?.has(name)) return table.get(name);
  return table?.get("Any");
}

export function modeTable(server: TmuxServer, pane: TmuxPane): string {
  return option(server, "mode-keys", pane.window) === "vi" ? "copy-mode-vi" : "copy-mode";
}

export class KeyLookup {
  /** The last key, while it may be repeated without the prefix. */
  private repeated: string | undefined;
  /** Ends the repeating or the prefix. It is set only while there is one. */
  private readonly timer: Timer;
  private timedTable: string | undefined;

  constructor(
    private readonly server: TmuxServer,
    private readonly client: TmuxClient,
  ) {
    this.timer = server.host.loop.timer(() => {
      if (client.keyTable === this.timedTable) this.reset();
      this.repeated = undefined;
    });
  }

  /** Returns the client to its usual table. */
  reset(): void {
    this.repeated = undefined;
    this.enter(usualKeyTable(this.server, this.client), 0);
  }

  /** `names` are those that the key may have, the likeliest first. `pane` is where it would go. */
  match(names: readonly string[], pane: TmuxPane | undefined): Match {
    const { server, client } = this;
    const { session, keyTable } = client;
    const isPrefix =
      names.includes(option(server, "prefix", session)) || names.includes(option(server, "prefix2", session));
    if (isPrefix && keyTable !== "prefix") {
      this.repeated = undefined;
      this.enter("prefix", option(server, "prefix-timeout"));
      return "used";
    }
    const usual = usualKeyTable(server, client);
    if (keyTable === usual) {
      const ofMode =
        pane && modeOf(pane) && !paneModeOf(pane) ? bindingIn(server, modeTable(server, pane), names) : undefined;
      return ofMode ?? bindingIn(server, usual, names) ?? "unbound";
    }
    const binding = bindingIn(server, keyTable, names);
    if (this.repeated !== undefined && !binding?.repeats) {
      this.reset();
      return this.match(names, pane);
    }
    const initial = this.repeated === names[0] ? 0 : option(server, "initial-repeat-time", session);
    const repeatMs = option(server, "repeat-time", session);
    if (binding?.repeats && repeatMs > 0) {
      this.repeated = names[0];
      this.enter(keyTable, initial || repeatMs);
      return binding;
    }
    this.reset();
    return binding ?? bindingIn(server, usual, names) ?? "used";
  }

  private enter(table: string, timeoutMs: number): void {
    setKeyTable(this.client, table);
    this.timedTable = table;
    if (timeoutMs > 0) this.timer.setIn(timeoutMs);
    else this.timer.cancel();
  }
}
