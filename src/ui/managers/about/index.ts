import { version } from "../../../../package.json";
import type { Plugin, PluginHost } from "../../../plugins/api/api.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import type { PageKey } from "../../kit/footer.ts";
import type { Page } from "../../kit/frame.ts";
import type { Line } from "../../kit/line.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { Prose } from "../../kit/prose.ts";
import { routeLabel, routesOf } from "../../kit/routes.ts";
import { findShortcuts } from "../../kit/shortcuts.ts";
import { type Note, RELEASE_NOTES, TIPS } from "./texts.ts";

/** Shows what this version has, and tips. */
class About extends Manager {
  private readonly isStartupTip = this.host.configuration.is_startup_tip === "true";
  private readonly isReleaseNotes = this.host.configuration.is_release_notes === "true";
  private showsTips = this.isStartupTip;
  private tip = this.isStartupTip ? Math.floor(Math.random() * TIPS.length) : 0;
  private readonly notes = new Prose(() => RELEASE_NOTES.flatMap((note) => [[], ...this.write(note)]).slice(1));
  private readonly tips = new Prose(() => this.write(TIPS[this.tip]!));

  protected page(): Page {
    const { ink, showsTips } = this;
    const turn = (step: number) => (): void => {
      this.tip = (this.tip + TIPS.length + step) % TIPS.length;
    };
    const flip = (): void => {
      this.showsTips = !showsTips;
    };
    const keys: PageKey[] = [
      { keys: [...CANCEL_KEYS, "Enter", "q"], label: "Close", run: () => this.leave() },
      { keys: ["Tab", "Shift Tab"], label: showsTips ? "Notes" : "Tips", run: flip },
    ];
    if (showsTips) keys.push({ keys: ["Right"], label: "Next", run: turn(1) }, { keys: ["Left"], run: turn(-1) });
    if (this.isStartupTip || this.isReleaseNotes)
      keys.push({ keys: ["d"], label: "Don't show again", run: () => this.turnOff() });
    const labels = [`New in girih ${version}`, showsTips ? `Tip ${this.tip + 1}/${TIPS.length}` : "Tips"];
    return { top: [ink.tabs(labels, Number(showsTips))], body: showsTips ? this.tips : this.notes, keys };
  }

  private write({ title, text, action, command }: Note): Line[] {
    const { ink, columns } = this;
    const how = command ?? (action && this.keysFor(action)) ?? "";
    return [...ink.wrap(title, columns, "title"), ...ink.wrap(text, columns), ...ink.wrap(how, columns, "name")];
  }

  private keysFor(action: ActionCall): string | undefined {
    const { mode } = this;
    const route = (mode ? routesOf(mode) : []).find(
      ({ keys, actions }) => keys && findShortcuts(new Map([["", actions]]), [action]).length > 0,
    );
    return route && routeLabel(route);
  }

  private async turnOff(): Promise<void> {
    const option = this.isStartupTip ? "show_startup_tips" : "show_release_notes";
    await this.host.command("Reconfigure", { config: `${option} false`, save: true });
    await this.leave();
  }
}

export function start(host: PluginHost): Plugin {
  return new About(host, "About girih");
}
