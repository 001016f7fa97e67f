import { Listeners } from "./listeners.ts";
import { recall, remember } from "./storage.ts";

const STORAGE_KEY = "girih-theme";

/** Whether the page is dark or light: as the system is, unless the user has chosen. */
export class Darkness {
  readonly changes = new Listeners<boolean>();
  private readonly system = matchMedia("(prefers-color-scheme: light)");
  private choice: boolean | undefined;

  constructor() {
    const stored = recall(STORAGE_KEY);
    if (stored) this.choice = stored === "dark";
    this.system.addEventListener("change", () => this.apply());
    this.apply();
  }

  get isDark(): boolean {
    return this.choice ?? !this.system.matches;
  }

  choose(dark: boolean): void {
    this.choice = dark;
    remember(STORAGE_KEY, this.word);
    this.apply();
  }

  private get word(): string {
    return this.isDark ? "dark" : "light";
  }

  private apply(): void {
    document.documentElement.dataset.theme = this.word;
    this.changes.tell(this.isDark);
  }
}
