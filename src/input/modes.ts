/** How the program in a pane has asked for its input to be encoded. The emulator keeps these. */
export interface InputModes {
  /** Mode 1. */
  applicationCursor: boolean;
  /** ESC = and mode 66. */
  applicationKeypad: boolean;
  /** Mode 67: Backspace sends BS, not DEL. */
  backspaceIsControlH: boolean;
  /** ANSI mode 20: Enter sends CR LF. */
  newline: boolean;
  bracketedPaste: boolean;
  focusEvents: boolean;
  /** Mode 1007: the wheel sends arrow keys on the alternate screen. */
  alternateScroll: boolean;
  mouseTracking: 0 | 9 | 1000 | 1002 | 1003;
  mouseEncoding: 0 | 1005 | 1006 | 1015 | 1016;
  /** The kitty keyboard protocol's flags on the current screen. */
  kittyKeyboard: number;
  modifyOtherKeys: 0 | 1 | 2;
}
