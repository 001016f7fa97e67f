import { failed, invalid } from "../../../base/errors.ts";
import type { Client, Pane, PaneId } from "../../../session/state.ts";
import { Expression } from "../../../session/text/expression.ts";
import type { Highlighter, Match, MatchStyle } from "../../../session/view/highlighter.ts";
import { addHighlighter } from "../../../session/view/highlights.ts";
import type { PluginContext } from "../../api/define.ts";
import { HighlightClicked } from "../../api/events/highlights.ts";
import { PathKinds } from "./path-kinds.ts";
import { pathMarks } from "./paths.ts";
import { type HighlightRequest, markStyleOf } from "./shapes.ts";

const MAX_HIGHLIGHTS_PER_PANE = 1024;
const MAX_HIGHLIGHTS = 8192;
const MAX_PATTERN_LENGTH = 1024;
/** The limit on a highlight's tooltip and context together. */
const MAX_ATTACHED_LENGTH = 8192;
const MAX_MARKS_PER_LINE = 256;
const MAX_REMEMBERED_LINES = 1024;
/** Compiling and matching stop after a slice, and go on after a pause in which the server does its other work. */
const SLICE_MS = 10;
const PAUSE_MS = 20;

interface Rule {
  request: HighlightRequest;
  style: MatchStyle;
  /** Undefined in a rule that highlights paths. */
  expression: Expression | undefined;
}

/** The marks found in a line so far, and how many of the rules have been tried on it. */
interface Progress {
  marks: Match[];
  tried: number;
}

function check({ isBuiltin }: PluginContext, { pattern, tooltip = "", context = {}, paths }: HighlightRequest): void {
  if (paths && !isBuiltin) throw invalid("Only a built-in plugin may have paths highlighted. Give a pattern.");
  if (pattern.length > MAX_PATTERN_LENGTH) throw invalid(`A pattern has at most ${MAX_PATTERN_LENGTH} characters.`);
  if (tooltip.length + JSON.stringify(context).length > MAX_ATTACHED_LENGTH)
    throw invalid(`A highlight's tooltip and context have at most ${MAX_ATTACHED_LENGTH} characters.`);
}

/** The highlights that one instance of a plugin has set. They end with it. */
export class PluginMarker implements Highlighter {
  /** Under `undefined` are those for every terminal pane. */
  private readonly rules = new Map<PaneId | undefined, Rule[]>();
  private readonly lines = new Map<string, Progress>();
  private readonly kinds: PathKinds;
  private spentMs = 0;
  private sliceStart = 0;
  private cancelResuming: (() => void) | undefined;

  private constructor(private readonly context: PluginContext) {
    const { session, services, signal } = context;
    this.kinds = new PathKinds(services.files, services.redraw);
    const remove = addHighlighter(session, this);
    signal.addEventListener("abort", () => {
      remove();
      this.cancelResuming?.();
      services.redraw();
    });
  }

  static of(context: PluginContext): PluginMarker {
    return context.perInstance(PluginMarker.create);
  }

  private static create(context: PluginContext): PluginMarker {
    return new PluginMarker(context);
  }

  get client(): Client {
    return this.context.client;
  }

  /** A highlight replaces one with the same pattern and `onHover`. Rejects if a pattern is wrong; the others stand. */
  set(paneId: PaneId | undefined, requests: readonly HighlightRequest[]): Promise<void> {
    for (const id of this.rules.keys()) if (id && !(id in this.context.session.panes)) this.rules.delete(id);
    const former = this.rules.get(paneId) ?? [];
    const merged = new Map<string, HighlightRequest>();
    for (const request of [...former.map((rule) => rule.request), ...requests]) {
      merged.set(`${request.onHover === true} ${request.pattern}`, request);
    }
    const all = [...this.rules.values()].flat();
    if (merged.size > MAX_HIGHLIGHTS_PER_PANE || all.length - former.length + merged.size > MAX_HIGHLIGHTS)
      throw failed(
        `A plugin sets at most ${MAX_HIGHLIGHTS_PER_PANE} highlights in a pane, and ${MAX_HIGHLIGHTS} in all.`,
      );
    for (const request of requests) check(this.context, request);

    const known = new Map(all.map(({ expression }) => [expression?.source, expression]));
    const rules = Array.from(merged.values(), (request) => ({
      request,
      style: markStyleOf(request),
      expression: request.paths ? undefined : (known.get(request.pattern) ?? new Expression(request.pattern)),
    }));
    // The highest layers are tried first, so that they are not what a limit leaves out.
    rules.sort((first, second) => second.style.layer - first.style.layer);
    this.rules.set(paneId, rules);
    return this.compile(paneId, rules);
  }

  clear(paneId: PaneId | undefined): void {
    if (this.rules.delete(paneId)) this.changed();
  }

  isSteadyIn(pane: Pane): boolean {
    return this.rulesFor(pane).some(({ style, expression }) => expression && !style.onHover);
  }

  matchesIn(pane: Pane, text: string, isPointedAt: boolean): readonly Match[] {
    if (text === "") return [];
    const steady = this.match(pane, text, false);
    if (!isPointedAt) return steady;
    const paths = this.rulesFor(pane)
      .filter(({ expression }) => !expression)
      .flatMap((rule) =>
        pathMarks(this.context, this.kinds, pane, text, rule.style, (matched, found) =>
          this.report(pane, rule, matched, found),
        ),
      );
    return [...this.match(pane, text, true), ...paths, ...steady];
  }

  private rulesFor(pane: Pane): Rule[] {
    return [...(this.rules.get(pane.id) ?? []), ...(this.rules.get(undefined) ?? [])];
  }

  private match(pane: Pane, text: string, onHover: boolean): Match[] {
    const rules = this.rulesFor(pane).filter(({ style, expression }) => expression && style.onHover === onHover);
    if (rules.length === 0) return [];
    const key = `${pane.id} ${onHover} ${text}`;
    const progress = this.lines.get(key) ?? { marks: [], tried: 0 };
    // A map keeps its order, so the line that was seen longest ago is its first.
    this.lines.delete(key);
    this.lines.set(key, progress);
    if (this.lines.size > MAX_REMEMBERED_LINES) this.lines.delete(this.lines.keys().next().value!);

    while (progress.tried < rules.length && this.hasTime()) {
      const rule = rules[progress.tried++]!;
      const began = performance.now();
      for (const span of rule.expression!.spansIn(text, MAX_MARKS_PER_LINE - progress.marks.length)) {
        progress.marks.push({ span, style: rule.style, click: () => this.report(pane, rule, text.slice(...span)) });
      }
      this.spentMs += performance.now() - began;
    }
    return progress.marks;
  }

  /** Whether the time slice has any left. If not, the client is redrawn after a pause, and matching resumes. */
  private hasTime(): boolean {
    if (this.cancelResuming) return false;
    const now = performance.now();
    if (now - this.sliceStart > this.spentMs + PAUSE_MS) [this.sliceStart, this.spentMs] = [now, 0];
    if (this.spentMs < SLICE_MS) return true;
    this.cancelResuming = this.context.session.scheduler.after((PAUSE_MS * this.spentMs) / SLICE_MS, () => {
      this.cancelResuming = undefined;
      this.context.services.redraw();
    });
    return false;
  }

  private async compile(paneId: PaneId | undefined, rules: Rule[]): Promise<void> {
    const { session, signal } = this.context;
    const failures: unknown[] = [];
    this.changed();
    const pending = rules.flatMap(({ expression }) => (expression?.isPending ? expression : []));
    if (pending.length === 0) return;
    const { RE2JS } = await import("re2js");
    let deadline = 0;
    for (const expression of pending) {
      if (performance.now() > deadline) {
        await new Promise<void>((resume) => session.scheduler.after(deadline && PAUSE_MS, resume));
        deadline = performance.now() + SLICE_MS;
      }
      if (signal.aborted || this.rules.get(paneId) !== rules) break;
      try {
        if (expression.isPending) expression.compile(RE2JS);
      } catch (error) {
        failures.push(error);
      }
    }
    this.changed();
    if (failures.length > 0) throw failures[0];
  }

  private changed(): void {
    this.lines.clear();
    this.context.services.redraw();
  }

  private report(pane: Pane, { request }: Rule, matched: string, found?: Record<string, string>): void {
    const context = { ...request.context, ...found };
    this.context.send(HighlightClicked, { paneId: pane.id, pattern: request.pattern, matched, context });
  }
}
