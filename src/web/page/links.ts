import { WEB_LINK } from "../../protocol/web.ts";
import type { Page } from "./contract.ts";
import { element, part } from "./dom.ts";
import { IS_MAC } from "./keyboard.ts";
import { type Cell, coalesced, isSameCell, type PaneTexts } from "./pane-text.ts";

const OFFER_MS = 6000;

/** Nothing unless the address is http or https. */
export function linkTo(address: string, className: string, label: string = address): HTMLElement[] {
  const properties = { className, href: address, target: "_blank", rel: "noopener noreferrer" };
  return WEB_LINK.test(address) ? [element("a", properties, label)] : [];
}

/** Both addresses in the text and the links that programs make, whose text may say something else. */
export function useLinks(page: Page, texts: PaneTexts): void {
  const { screen, overlay } = page.slots;
  const underline = part("div", "cell-marks link-marks");
  const offered = part("div", "link-offer");
  let hovered: Cell | undefined;
  let pressed: { cell: Cell; isTouch: boolean } | undefined;
  let expiry: number | undefined;
  // Without a handler, xterm.js would open a program's links itself.
  page.terminal.options.linkHandler = { activate(): void {} };

  const showHovered = coalesced(async () => {
    const found = hovered && (await texts.read("link", hovered));
    const link = hovered && found?.text ? found : undefined;
    texts.mark(underline, link?.cells ?? []);
    if (link) screen.title = `${link.text}\nShift-click to open`;
    else screen.removeAttribute("title");
  });
  const hover = (cell: Cell | undefined): void => {
    if (cell ? isSameCell(cell, hovered) : !hovered) return;
    hovered = cell;
    void showHovered();
  };

  const withdraw = (): void => offered.remove();
  const offer = (address: string): void => {
    offered.replaceChildren(...linkTo(address, "button primary", `Open ${address}`));
    overlay.append(offered);
    clearTimeout(expiry);
    expiry = setTimeout(withdraw, OFFER_MS);
  };

  const follow = async (cell: Cell, isTouch: boolean): Promise<void> => {
    const address = (await texts.read("link", cell))?.text ?? "";
    if (!WEB_LINK.test(address)) return;
    // A tap may have been meant for the pane, and an answer that is late would be blocked as a pop-up.
    if (isTouch || !navigator.userActivation.isActive) offer(address);
    else window.open(address, "_blank", "noopener,noreferrer");
  };

  screen.addEventListener("pointermove", (event) => {
    hover(event.pointerType === "touch" || event.buttons !== 0 ? undefined : texts.cellAt(event));
  });
  for (const type of ["pointerleave", "wheel", "keydown"]) {
    const isModifier = (event: Event): boolean => /^(Shift|Control|Meta)$/.test((event as KeyboardEvent).key);
    screen.addEventListener(type, (event) => isModifier(event) || hover(undefined), { capture: true, passive: true });
  }
  screen.addEventListener("pointerdown", (event) => {
    withdraw();
    pressed = { cell: texts.cellAt(event), isTouch: event.pointerType === "touch" };
  });
  // Not "click", which is lost when the row under the pointer is drawn again between the press and the release.
  const release = (event: MouseEvent): void => {
    if (!pressed || event.button !== 0) return;
    const { cell, isTouch } = pressed;
    pressed = undefined;
    // A plain click belongs to the session, where it focuses and selects.
    const isMeant = event.shiftKey || (IS_MAC ? event.metaKey : event.ctrlKey);
    if (isTouch || (isMeant && event.detail === 1 && isSameCell(cell, texts.cellAt(event)))) void follow(cell, isTouch);
  };
  screen.addEventListener("mouseup", release, true);
  offered.addEventListener("click", () => setTimeout(withdraw));
}
