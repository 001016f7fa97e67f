/** What girih switches on and off in the terminal that a client runs in. */

export const MOUSE_ON = "\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h";
export const MOUSE_OFF = "\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l";

/** Saves the title; then the alternate screen, no autowrap, bracketed paste, focus events and theme reports. */
export const ENTER_TTY = "\x1b[22;2t\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1004h\x1b[?2031h";

/** The terminal is set up already, but the last server may have been cut off in the middle of a frame. */
export const RESUME_TTY = `\x18\x1b[?2026l\x1b]8;;\x1b\\\x1b[r${MOUSE_OFF}`;

export const QUERY_BACKGROUND = "\x1b]11;?\x1b\\";

/** Cell size, default colours, synchronised output, and dark or light. Nothing waits for the answers. */
export const QUERY_TTY = "\x1b[16t\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[?2026$p\x1b[?996n";

/**
 * Asks whether a picture of one pixel could be shown. Some terminals print this query and tmux makes it the title, so
 * it goes ahead of the first frame, which clears the screen and sets the title.
 */
export const QUERY_KITTY_GRAPHICS = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";

/** Only for a terminal that draws Sixel: some others would take it for a scroll command. */
export const QUERY_SIXEL_COLORS = "\x1b[?1;1;0S";

/** Starts with CAN, because a server that died may have left a sequence half written. */
export const LEAVE_TTY = `\x18\x1b[?2026l\x1b]8;;\x1b\\${MOUSE_OFF}\x1b[<u\x1b[>4m\x1b[?2031l\x1b[?1004l\x1b[?2004l\x1b[?7h\x1b[m\x1b[0 q\x1b[?25h\x1b[?1049l\x1b[23;2t`;
