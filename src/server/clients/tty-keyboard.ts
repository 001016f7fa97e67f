import type { InputModes } from "../../input/modes.ts";

/** Kitty's flags for unambiguous keys and for the shifted key, which are all that bindings and old programs need. */
const ALWAYS = 0b101;
/** Its flags for reporting plain letters too, with their text. Only then does a letter of another alphabet come with its base key. */
const LETTERS_AS_KEYS = 0b11000;

/**
 * Asks a client's terminal for keys in as much detail as the focused pane's program wants, and no more: with every
 * release and lone modifier reported, each key would cost twice.
 */
export class TtyKeyboard {
  /** The terminal has answered the query for its kitty flags. */
  speaksKitty = false;
  private flags = ALWAYS;
  private modifiesOtherKeys = false;

  constructor(private readonly usesKitty: boolean) {}

  /** The flags are pushed once, and a server that takes over only sets them again. */
  start(isResuming: boolean): string {
    if (!this.usesKitty) return "";
    return `${isResuming ? "\x1b[<u\x1b[>4m" : ""}\x1b[>${ALWAYS}u\x1b[?u`;
  }

  /** Undoes all that has been sent. */
  stop(): string {
    return (this.usesKitty ? "\x1b[<u" : "") + (this.modifiesOtherKeys ? "\x1b[>4m" : "");
  }

  /** What to send to the terminal now, if anything. With `takesCommands`, letters run bindings and type nothing. */
  follow(modes: InputModes | undefined, takesCommands: boolean): string {
    const wanted = modes?.kittyKeyboard ?? 0;
    if (this.speaksKitty && this.usesKitty) {
      const flags = wanted | ALWAYS | (takesCommands ? LETTERS_AS_KEYS : 0);
      if (flags === this.flags) return "";
      this.flags = flags;
      return `\x1b[=${this.flags}u`;
    }
    // This is how xterm and tmux tell Shift+Enter from Enter.
    const modifies = wanted !== 0 || (modes?.modifyOtherKeys ?? 0) !== 0;
    if (modifies === this.modifiesOtherKeys) return "";
    this.modifiesOtherKeys = modifies;
    return modifies ? "\x1b[>4;2m" : "\x1b[>4m";
  }
}
