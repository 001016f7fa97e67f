import type { Page } from "./contract.ts";
import { button, element } from "./dom.ts";

/** Only here does a browser tab let go of keys such as Ctrl t and Ctrl n. */
async function toggleFullScreen(): Promise<void> {
  if (document.fullscreenElement) return document.exitFullscreen();
  await document.documentElement.requestFullscreen();
  await navigator.keyboard?.lock();
}

/** The page's few commands, behind a handle at the right edge. */
export function drawer(page: Page): HTMLElement {
  const command = (label: string, run: () => void): HTMLElement => {
    const press = (): void => {
      run();
      page.terminal.focus();
    };
    return button("button", press, label);
  };
  const fullScreen = command("Full screen", () => toggleFullScreen().catch(console.warn));
  fullScreen.title = "Also gives the session the keys that the browser keeps, such as Ctrl t and Ctrl n";
  return element(
    "nav",
    { className: "drawer", ariaLabel: "Page" },
    command("Sessions", () => page.goToSessionList()),
    command("Dark or light", () => page.setDark(!page.isDark)),
    ...(document.fullscreenEnabled ? [fullScreen] : []),
  );
}
