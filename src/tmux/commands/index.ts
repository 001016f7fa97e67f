import type { Command } from "../command.ts";

const TOPICS: Readonly<Record<string, Command>>[] = [];

/** Every command, by name and in that order. A topic's file exports nothing but commands. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  TOPICS.flatMap((topic) => Object.values(topic))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((command) => [command.name, command]),
);
