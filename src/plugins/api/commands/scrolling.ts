import { onPane, plain } from "./mapping.ts";

export const ScrollUp = plain("scroll-up", "Scroll the focused pane up by a row.");
export const ScrollDown = plain("scroll-down", "Scroll the focused pane down by a row.");
export const ScrollToTop = plain("scroll-to-top", "Scroll to the start of the focused pane's history.");
export const ScrollToBottom = plain("scroll-to-bottom", "Scroll back down to the focused pane's screen.");
export const PageScrollUp = plain("page-scroll-up", "Scroll the focused pane up by a page.");
export const PageScrollDown = plain("page-scroll-down", "Scroll the focused pane down by a page.");
export const ClearScreen = plain("clear", "Clear the focused pane's screen and history.");
export const EditScrollback = plain("edit-scrollback", "Open the focused pane's text in the editor.");

export const ScrollUpInPaneId = onPane("scroll-up", "Scroll a pane up by a row.");
export const ScrollDownInPaneId = onPane("scroll-down", "Scroll a pane down by a row.");
export const ScrollToTopInPaneId = onPane("scroll-to-top", "Scroll to the start of a pane's history.");
export const ScrollToBottomInPaneId = onPane("scroll-to-bottom", "Scroll back down to a pane's screen.");
export const PageScrollUpInPaneId = onPane("page-scroll-up", "Scroll a pane up by a page.");
export const PageScrollDownInPaneId = onPane("page-scroll-down", "Scroll a pane down by a page.");
export const ClearScreenForPaneId = onPane("clear", "Clear a pane's screen and history.");
export const EditScrollbackForPaneWithId = onPane("edit-scrollback", "Open a pane's text in the editor.");
