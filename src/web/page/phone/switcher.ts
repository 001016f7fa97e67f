import { fuzzyFilter } from "../../../ui/kit/filter.ts";
import { button, part } from "../dom.ts";
import type { Entry } from "./entries.ts";
import { Sheet } from "./sheet.ts";
import { icon } from "./widgets.ts";

export type SwitcherOptions<Item> = {
  title: string;
  choose: (item: Item) => void;
  /** The buttons under the list. They are given what was typed in the search field, and a rejection is shown. */
  creators: Record<string, (query: string) => void | Promise<void>>;
};

/** A searchable list of panes or of sessions. */
export class Switcher<Item> {
  readonly sheet: Sheet;
  readonly #search = part("input", "phone-search");
  readonly #list = part("div", "phone-list");
  readonly #nothing = part("p", "phone-nothing", "Nothing matches.");
  readonly #problem = Object.assign(part("p", "phone-problem"), { role: "alert" });
  readonly #footer = part("footer", "phone-sheet-footer");
  #entries: Entry<Item>[] = [];
  #rows = new Map<string, HTMLButtonElement>();

  constructor(private readonly options: SwitcherOptions<Item>) {
    const search = this.#search;
    Object.assign(search, { type: "search", placeholder: "Search", enterKeyHint: "go", autocapitalize: "none" });
    search.spellcheck = false;
    search.ariaLabel = `Search ${options.title.toLowerCase()}`;
    search.addEventListener("input", () => {
      this.#problem.textContent = "";
      this.#draw();
    });
    search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      // The focus moves to the terminal, which must not get the rest of this keystroke.
      event.preventDefault();
      this.#list.querySelector("button")?.click();
    });
    this.sheet = new Sheet(options.title, [search], this.#list, this.#problem, this.#footer);
    for (const [label, create] of Object.entries(options.creators)) {
      const press = async (): Promise<void> => {
        try {
          await create(search.value.trim());
          this.sheet.close();
        } catch (error) {
          this.#problem.textContent = (error as Error).message;
        }
      };
      this.#footer.append(button("phone-action", press, icon("plus"), label));
    }
  }

  open(mayCreate: boolean): void {
    this.#search.value = this.#problem.textContent = "";
    this.#footer.hidden = !mayCreate;
    this.sheet.open();
    this.#draw();
    this.#list.scrollTop = 0;
  }

  update(entries: Entry<Item>[]): void {
    this.#entries = entries;
    if (this.sheet.isOpen) this.#draw();
  }

  #draw(): void {
    const query = this.#search.value;
    const matches = fuzzyFilter(query, this.#entries, ({ title, message, detail }) => [title, message, detail]);
    // Titles change all the time. A row that was replaced under a finger would lose the tap.
    this.#rows = new Map(matches.map(({ item }) => [item.key, fill(this.#rowFor(item.key), item)]));
    const wanted = this.#rows.size > 0 ? [...this.#rows.values()] : [this.#nothing];
    const { children } = this.#list;
    if (wanted.length !== children.length || wanted.some((row, index) => row !== children[index]))
      this.#list.replaceChildren(...wanted);
  }

  #rowFor(key: string): HTMLButtonElement {
    return this.#rows.get(key) ?? button("phone-row", () => this.#choose(key));
  }

  #choose(key: string): void {
    const entry = this.#entries.find((candidate) => candidate.key === key);
    this.sheet.close();
    if (entry) this.options.choose(entry.item);
  }
}

function fill<Item>(row: HTMLButtonElement, entry: Entry<Item>): HTMLButtonElement {
  const line = (name: "title" | "message" | "dialog" | "detail" | "status"): HTMLElement =>
    part("span", `phone-${name}`, entry[name]);
  row.dataset.need = entry.need ?? "";
  row.ariaCurrent = String(entry.isCurrent);
  row.replaceChildren(part("span", "phone-lines", line("title"), line("detail")), line("status"));
  if (entry.isCurrent) row.append(icon("check"));
  row.append(line("message"), line("dialog"));
  return row;
}
