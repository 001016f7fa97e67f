// What a pane's emulator calls when its program asks or announces something, and who answers.

import { version } from "../../../package.json";
import { parsePaneColor } from "../../config/layouts/pane-attributes.ts";
import type { Pane } from "../../session/state.ts";
import type { TerminalCallbacks } from "../../vt/callbacks.ts";
import { FOREGROUND_SLOT } from "../../vt/palette.ts";
import type { TtyQueries } from "../clients/tty-queries.ts";
import type { SignalHandlers } from "./pane-signals.ts";

/** The callbacks that the pane's session answers. */
export interface CallbackServices
  extends Pick<TerminalCallbacks, "cellPixels" | "isDark" | "allowsChecksum" | "drawsSixel" | "copyTooLarge"> {
  readonly images: Pick<TerminalCallbacks, "allowsKittyGraphics" | "showsImages" | "imageBudget">;
  readonly queries: Pick<TtyQueries, "colors">;
  retitled(pane: Pane): void;
  rang(pane: Pane): void;
  named(pane: Pane, name: string): void;
  copied(pane: Pane, base64: Buffer, target: string, isWrapped: boolean): void;
  signalHandlers(pane: Pane, foregroundJob: () => number | undefined): SignalHandlers;
}

/** The callbacks that the pane answers itself. */
export interface OwnCallbacks
  extends Pick<
    TerminalCallbacks,
    "reply" | "yieldTurn" | "isOutOfTime" | "consult" | "readClipboard" | "readImageFile"
  > {
  /** The job that printed what is being parsed. */
  readonly printingJob: () => number | undefined;
  readonly promptEnded: () => void;
}

export function terminalCallbacks(
  pane: Pane,
  services: CallbackServices,
  { printingJob, promptEnded, ...own }: OwnCallbacks,
): TerminalCallbacks {
  const signals = services.signalHandlers(pane, printingJob);
  return {
    version,
    ...own,
    ...signals,
    ...services.images,
    bell: () => services.rang(pane),
    titleChanged: () => services.retitled(pane),
    promptMarked: (mark, status) => {
      if (mark === "B") promptEnded();
      signals.promptMarked?.(mark, status);
    },
    rules: () => pane.rules,
    named: (name) => services.named(pane, name),
    copy: (base64, target, isWrapped) => services.copied(pane, base64, target, isWrapped),
    copyTooLarge: services.copyTooLarge,
    cellPixels: services.cellPixels,
    isDark: services.isDark,
    allowsChecksum: services.allowsChecksum,
    drawsSixel: services.drawsSixel,
    knownColor: (slot) => {
      const chosen =
        slot < FOREGROUND_SLOT ? undefined : pane.attributes[slot === FOREGROUND_SLOT ? "default_fg" : "default_bg"];
      return (chosen && parsePaneColor(chosen)) || services.queries.colors.get(slot);
    },
  };
}
