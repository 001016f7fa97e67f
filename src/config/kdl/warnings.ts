import { nearestHint } from "../../base/nearest.ts";
import { describeAt, quoted } from "./errors.ts";
import type { KdlNode, Position } from "./nodes.ts";

const MAX_WARNINGS = 100;

interface Warning {
  at: Position;
  message: string;
}

/** Collects warnings about settings that have no effect. Zellij ignores those, so they must never be errors. */
export class Warnings {
  private readonly kept: Warning[] = [];
  count = 0;

  add(at: Position, message: string, hint?: string): void {
    if (++this.count <= MAX_WARNINGS) this.kept.push({ at, message: hint ? `${message} ${hint}` : message });
  }

  /** `what` is a phrase such as "an option". */
  unknown(at: Position, name: string, what: string, known: Iterable<string>): void {
    const hint = this.count < MAX_WARNINGS ? nearestHint(name, known) : undefined;
    this.add(at, `${quoted(name)} is not ${what}, and is ignored.`, hint);
  }

  /** The first node of each known name. The others are warned of. */
  firstOfEach(nodes: readonly KdlNode[], known: readonly string[], what: string): Map<string, KdlNode> {
    const first = new Map<string, KdlNode>();
    for (const node of nodes) {
      if (!known.includes(node.name)) this.unknown(node.at, node.name, what, known);
      else if (first.has(node.name))
        this.add(node.at, `Only the first ${quoted(node.name)} counts; this one is ignored.`);
      else first.set(node.name, node);
    }
    return first;
  }

  /** In the order of the files, each as `file:line:column: message` over the line and a caret. */
  texts(): string[] {
    const files = Map.groupBy(this.kept, ({ at }) => at.source).values();
    const ordered = [...files].flatMap((file) => file.sort((one, other) => one.at.offset - other.at.offset));
    const texts = ordered.map(({ at, message }) => describeAt(at, message));
    return this.count > MAX_WARNINGS ? [...texts, `${this.count - MAX_WARNINGS} more warnings are left out.`] : texts;
  }
}
