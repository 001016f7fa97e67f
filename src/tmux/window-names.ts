// The names that windows get by themselves: from `automatic-rename-format`, or from a program's `ESC k`.

import type { Timer } from "../os/loop/loop.ts";
import { expandToDraw } from "./formats/expand.ts";
import { locate } from "./lookup.ts";
import type { Notification, TmuxPane, TmuxServer, TmuxWindow } from "./model.ts";
import { option } from "./options/read.ts";
import { setOption } from "./options/write.ts";
import { visibleName } from "./tree/names.ts";
import { renameWindow } from "./tree/windows.ts";

/** The least time between two looks at one window's name. */
const INTERVAL_MS = 500;
/** What the default format depends on, besides the pane's program. */
const TRIGGERS = new Set(["window-pane-changed", "pane-mode-changed", "pane-died"]);

export class WindowNames {
  private readonly looks = new WeakMap<TmuxWindow, { at: number; timer: Timer }>();

  constructor(private readonly server: TmuxServer) {
    server.events.subscribe((notification) => this.follow(notification));
  }

  /** Says that something which a name may depend on has changed in a pane. */
  recheck(pane: TmuxPane): void {
    const { window } = pane;
    if (window.active !== pane || !option(this.server, "automatic-rename", window)) return;
    const look = this.looks.getOrInsertComputed(window, () => ({
      at: -INTERVAL_MS,
      timer: this.server.host.loop.timer(() => {
        look.at = performance.now();
        this.update(window);
      }),
    }));
    if (!look.timer.isSet) look.timer.setAt(look.at + INTERVAL_MS);
  }

  /** An empty name gives the choice back to `automatic-rename`. */
  takeFromProgram(pane: TmuxPane, name: string): void {
    const { server } = this;
    const { window } = pane;
    if (!option(server, "allow-rename", pane)) return;
    if (name !== "") {
      renameWindow(server, window, visibleName(name));
      return;
    }
    setOption(server, "automatic-rename", undefined, window);
    if (!option(server, "automatic-rename", window)) this.rename(window, "");
  }

  private follow({ name, option: changed, pane, window = pane?.window }: Notification): void {
    if (changed?.startsWith("automatic-rename"))
      for (const each of window ? [window] : this.server.windows.values()) this.recheck(each.active);
    else if (window && TRIGGERS.has(name)) this.recheck(window.active);
    // A tab that girih has opened may have no name.
    else if (name === "window-linked" && window?.name === "") window.name = this.automaticName(window) ?? "";
  }

  private automaticName(window: TmuxWindow): string | undefined {
    const { server } = this;
    const target = locate(window.active);
    if (!target || !option(server, "automatic-rename", window)) return undefined;
    return visibleName(expandToDraw(server, option(server, "automatic-rename-format", window), target));
  }

  private update(window: TmuxWindow): void {
    const name = this.automaticName(window);
    if (name !== undefined && name !== window.name) this.rename(window, name);
  }

  private rename(window: TmuxWindow, name: string): void {
    window.name = name;
    this.server.events.emit({ name: "window-renamed", window });
  }
}
