import { basename } from "node:path";
import type { FileInfo } from "../../../plugins/host/files/host-view.ts";
import type { ListDefinition } from "../../kit/list.ts";

export interface Entry {
  name: string;
  isFolder: boolean;
  /** Only a regular file has one. */
  size?: number | undefined;
}

/** The first row, which stands for the folder that is shown. */
export const HERE: Entry = { name: ".", isFolder: true };

const UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

export function entryOf({ path, kind, size }: FileInfo): Entry {
  return { name: basename(path), isFolder: kind === "folder", size: kind === "file" ? size : undefined };
}

/** Folders first, then by name in either case, with numbers in their order. */
export function sorted(entries: Iterable<Entry>): Entry[] {
  const keyed = Array.from(entries, (entry) => ({
    entry,
    key: `${entry.isFolder ? 0 : 1}${entry.name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, "0"))}`,
  }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ entry }) => entry);
}

function sizeText(bytes: number): string {
  let [amount, unit] = [bytes, 0];
  while (amount >= 999.5 && unit < UNITS.length - 1) [amount, unit] = [amount / 1000, unit + 1];
  return `${amount.toFixed(unit > 0 && amount < 9.95 ? 1 : 0).padStart(3)} ${UNITS[unit]}`;
}

export const ENTRY_LIST: ListDefinition<Entry> = {
  columns: [
    {
      text: ({ name, isFolder }) => (isFolder ? `${name}/` : name),
      tone: ({ isFolder }) => (isFolder ? "name" : "plain"),
    },
    { text: ({ size }) => (size === undefined ? "" : sizeText(size)), tone: "faint" },
  ],
  empty: "Nothing matches.",
};
