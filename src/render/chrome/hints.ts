import { printable } from "../../base/printable.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import type { Label } from "./label.ts";

// The wordings of what a frame says besides its title, each from the longest to the shortest.

export function bracketed(label: Label): Label {
  return [" [ ", ...label, " ] "];
}

/** As `position/total`, if there is any history. */
export function scrollCount({ scroll }: ScenePane): string | undefined {
  return scroll && (scroll.position > 0 || scroll.total > 0) ? `${scroll.position}/${scroll.total}` : undefined;
}

export function exitMarks({ held }: ScenePane): Label[] {
  if (held === undefined || held === "waiting") return [];
  if (held.status === null) return [bracketed([{ text: "EXITED", tone: "error" }])];
  const status = { text: String(held.status), tone: held.status === 0 ? "success" : "error" } as const;
  return [bracketed(["EXIT CODE: ", status]), bracketed([status])];
}

/** The keys that a pane without a running command answers to. */
function heldHints({ held }: ScenePane): Label[] {
  if (held === undefined) return [];
  const key = (text: string): Label => ["<", { text, tone: "key" }, ">"];
  const run = held === "waiting" ? [" ", ...key("ENTER"), " run"] : [...key("ENTER"), " re-run"];
  return [
    [...run, ", ", ...key("ESC"), " drop to shell, ", ...key("Ctrl-c"), " exit "],
    [...run, " ", ...key("ESC"), " shell ", ...key("Ctrl-c"), " exit "],
    [...run, " "],
  ];
}

/** What the mouse can do on the pane: all the clauses of its hint, and then fewer and fewer. */
export function hoverHints({ hint }: ScenePane): Label[] {
  const clauses = hint === undefined ? [] : printable(hint).split(", ");
  return clauses.map((_, dropped) => {
    const parts = ` ${clauses.slice(0, clauses.length - dropped).join(", ")} `.split(/(?<=<)([^<>]+)(?=>)/);
    return parts.map((text, index) => (index % 2 === 0 ? text : { text, tone: "key" }));
  });
}

/** Who is focused on the pane, when the tab is shared. */
export function playerMarks({ players }: ScenePane): Label[] {
  if (players === undefined) return [];
  const { own, others } = players;
  if (others.length === 0) return own === undefined ? [] : [["MY FOCUS"], ["ME"]];
  const blocks = others.flatMap((player): Label => [" ", { text: " ", tone: player }]);
  const users = others.length === 1 ? "FOCUSED USER:" : "FOCUSED USERS:";
  const [long, short] = own === undefined ? [users, "U:"] : ["MY FOCUS AND:", "+"];
  return [[long, ...blocks], [short, ...blocks], blocks.slice(1)];
}

/** What the mouse can do on a pane, or else the keys if it has the focus. */
export function hintsOf(pane: ScenePane): Label[] {
  return pane.hint === undefined && pane.emphasis !== "none" ? heldHints(pane) : hoverHints(pane);
}
