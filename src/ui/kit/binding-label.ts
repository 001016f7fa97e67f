import { branchesOf } from "../../config/keys/branches.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";

function wordsOf(name: string, value: Json | undefined): string[] {
  if (value === true) return [name];
  if (Array.isArray(value)) return value.map(String);
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
}

function describeCall({ name, args = {} }: ActionCall): string {
  if (name === "switch-mode" || name === "enter-mode") return `${args.mode ?? args.name} mode`;
  if (Array.isArray(args.command)) return args.command.join(" ");
  if (typeof args.url === "string") {
    const { action } = (args.configuration ?? {}) as { action?: string };
    return (action ?? args.url.replace(/^zellij:/, "")).replaceAll("-", " ");
  }
  return [name.replaceAll("-", " "), ...Object.entries(args).flatMap(([key, value]) => wordsOf(key, value))].join(" ");
}

/** A few words for what a binding does, such as `git status` or `new pane right`. It may hold a user's text. */
export function describeBinding(calls: readonly ActionCall[]): string {
  const labels = branchesOf(calls).map(({ actions }) => {
    const effects = actions.filter(({ name }) => name !== "switch-mode" && !name.endsWith("-input"));
    return (effects.length > 0 ? effects : actions.slice(0, 1)).map(describeCall).join(", ");
  });
  return labels
    .join(" / ")
    .replace(/\p{Cc}/gu, " ")
    .trim();
}
