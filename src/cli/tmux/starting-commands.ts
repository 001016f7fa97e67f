/** The commands for which tmux starts a server, each with the shortest prefix that names it, and its alias. */
const STARTERS = [
  ["attach-session", "a", "attach"],
  ["list-commands", "list-co", "lscm"],
  ["list-keys", "list-k", "lsk"],
  ["new-session", "new-s", "new"],
  ["start-server", "st", "start"],
] as const;

function isStarter(word: string): boolean {
  return STARTERS.some(([name, least, alias]) => word === alias || (word.startsWith(least) && name.startsWith(word)));
}

/** No words at all stand for `new-session`. */
export function startsServer(words: readonly string[]): boolean {
  const endsCommand = (word: string | undefined): boolean => word === undefined || /(?<!\\);$/.test(word);
  return (
    words.length === 0 || words.some((word, at) => endsCommand(words[at - 1]) && isStarter(word.replace(/;$/, "")))
  );
}
