import type { Page } from "./contract.ts";
import { button, element, part } from "./dom.ts";

/** The terminal takes Tab, so the drawer needs a key of its own. */
const SHORTCUT = "Ctrl Shift m";

function isShortcut({ ctrlKey, shiftKey, altKey, metaKey, key }: KeyboardEvent): boolean {
  return ctrlKey && shiftKey && !altKey && !metaKey && key.toLowerCase() === "m";
}

/** Only here does a browser tab let go of keys such as Ctrl t and Ctrl n. */
async function toggleFullScreen(): Promise<void> {
  if (document.fullscreenElement) return document.exitFullscreen();
  await document.documentElement.requestFullscreen();
  await navigator.keyboard?.lock();
}

/** The page's few commands, behind a handle at the right edge. */
export function drawer(page: Page): HTMLElement {
  const setOpen = (isOpen: boolean): void => {
    panel.hidden = !isOpen;
    handle.ariaExpanded = String(isOpen);
  };
  const close = (): void => {
    setOpen(false);
    page.terminal.focus();
  };
  const toggle = (): void => {
    setOpen(Boolean(panel.hidden));
    (panel.hidden ? page.terminal : commands[0]!).focus();
  };
  const command = (label: string, run: () => void): HTMLElement => {
    const press = (): void => {
      close();
      run();
    };
    return button("button", press, label);
  };
  const fullScreen = command("Full screen", () => toggleFullScreen().catch(console.warn));
  fullScreen.title = "Also gives the session the keys that the browser keeps, such as Ctrl t and Ctrl n";
  const commands = [
    command("All sessions", () => page.goToSessionList()),
    command("Dark or light", () => page.setDark(!page.isDark)),
    ...(document.fullscreenEnabled ? [fullScreen] : []),
    command("Log out", () => page.logOut()),
  ];
  const panel = part("div", "card drawer-panel", ...commands, part("small", "muted", SHORTCUT));
  const handle = button("drawer-handle", toggle, "Menu");
  Object.assign(handle, { ariaLabel: "Page menu", ariaKeyShortcuts: "Control+Shift+M", title: SHORTCUT });
  const nav = element("nav", { className: "drawer", ariaLabel: "Page" }, handle, panel);
  setOpen(false);

  // Safari gives a clicked button no focus, so the drawer would close before the click.
  nav.addEventListener("mousedown", (event) => event.preventDefault());
  nav.addEventListener("focusout", ({ relatedTarget }) => {
    if (!nav.contains(relatedTarget as Node | null)) setOpen(false);
  });
  nav.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") close();
    const step = key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0;
    const at = commands.indexOf(document.activeElement as HTMLElement);
    if (step !== 0) commands.at((at + step) % commands.length)!.focus();
  });
  const takeShortcut = (event: KeyboardEvent): void => {
    if (!isShortcut(event) || handle.offsetWidth === 0) return;
    event.preventDefault();
    event.stopPropagation();
    toggle();
  };
  addEventListener("keydown", takeShortcut, { capture: true });
  return nav;
}
