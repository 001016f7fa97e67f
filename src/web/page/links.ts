import { WebLinksAddon } from "@xterm/addon-web-links";
import type { Terminal } from "@xterm/xterm";
import { IS_MAC } from "./keyboard.ts";

/** A plain click belongs to the session, where it focuses and selects. */
function activate(event: MouseEvent, address: string): void {
  const isMeant = event.shiftKey || (IS_MAC ? event.metaKey : event.ctrlKey);
  if (isMeant && /^https?:\/\//i.test(address)) window.open(address, "_blank", "noopener,noreferrer");
}

/** Both addresses in the text and the links that programs make, whose text may say something else. */
export function useLinks(terminal: Terminal, screen: HTMLElement): void {
  const hover = (_: MouseEvent, address: string): void => {
    screen.title = `${address}\nShift-click to open`;
  };
  const leave = (): void => screen.removeAttribute("title");
  terminal.options.linkHandler = { activate, hover, leave };
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }));
}
