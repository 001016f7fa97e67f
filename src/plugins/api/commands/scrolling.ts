import { onPane, plain } from "./mapping.ts";

export const ScrollUp = plain(37, "scroll-up", "Scroll the focused pane up by a row.");
export const ScrollDown = plain(38, "scroll-down", "Scroll the focused pane down by a row.");
export const ScrollToTop = plain(39, "scroll-to-top", "Scroll to the start of the focused pane's history.");
export const ScrollToBottom = plain(40, "scroll-to-bottom", "Scroll back down to the focused pane's screen.");
export const PageScrollUp = plain(41, "page-scroll-up", "Scroll the focused pane up by a page.");
export const PageScrollDown = plain(42, "page-scroll-down", "Scroll the focused pane down by a page.");
export const ClearScreen = plain(36, "clear", "Clear the focused pane's screen and history.");
export const EditScrollback = plain(30, "edit-scrollback", "Open the focused pane's text in the editor.");

export const ScrollUpInPaneId = onPane([99, 75], "scroll-up", "Scroll a pane up by a row.");
export const ScrollDownInPaneId = onPane([100, 76], "scroll-down", "Scroll a pane down by a row.");
export const ScrollToTopInPaneId = onPane([101, 77], "scroll-to-top", "Scroll to the start of a pane's history.");
export const ScrollToBottomInPaneId = onPane([102, 78], "scroll-to-bottom", "Scroll back down to a pane's screen.");
export const PageScrollUpInPaneId = onPane([103, 79], "page-scroll-up", "Scroll a pane up by a page.");
export const PageScrollDownInPaneId = onPane([104, 80], "page-scroll-down", "Scroll a pane down by a page.");
export const ClearScreenForPaneId = onPane([98, 74], "clear", "Clear a pane's screen and history.");
export const EditScrollbackForPaneWithId = onPane([93, 69], "edit-scrollback", "Open a pane's text in the editor.");
