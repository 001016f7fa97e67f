// Reads an agent's arguments, to tell its settings from its first prompt and from its choice of conversation.

import { ID_PLACE, type Resume } from "../../config/agents/resume.ts";

/** An id is never a flag or a path, and needs no quotes in any shell. */
const ID = /^[A-Za-z\d][\w.:-]{0,127}$/;
const FLAG = /^(--?[A-Za-z][\w-]*)(?:=(.*))?$/s;

export interface AgentArguments {
  /** `once` answers one prompt and exits, and `other` is a subcommand that holds no conversation. */
  mode: "conversation" | "once" | "other";
  /** The positions of the words that are kept when it is started again. */
  kept: number[];
  /** The words that are left out, and are not flags. Its first prompt is among them. */
  prompts: string[];
  /** Flags that its declaration lacks, and that are left out because they may have held a prompt. */
  unknown: string[];
  folders: string[];
  id?: string;
}

export function isConversationId(text: unknown): text is string {
  return typeof text === "string" && ID.test(text);
}

export function resumeArguments({ args }: Resume, id: string): string[] {
  return args.map((word) => word.replaceAll(ID_PLACE, id));
}

/** Splits `--model=x`, and `-mx` if `-m` is known to take a value. */
function readFlag(resume: Resume, word: string): { name: string; value?: string } | undefined {
  const { switches = [], values = [], lists = [], drop = [], names = [], once = [] } = resume;
  const [, name, value] = FLAG.exec(word) ?? [];
  const withValues = [...values, ...lists, ...drop, ...names, ...once];
  if (name !== undefined && (switches.includes(name) || withValues.includes(name))) return { name, value };
  if (withValues.includes(word.slice(0, 2)) && word[0] === "-") return { name: word.slice(0, 2), value: word.slice(2) };
  return name === undefined ? undefined : { name, value };
}

/** The words after the agent's name. Whatever is not known to be a setting is left out. */
export function readArguments(resume: Resume, words: readonly string[]): AgentArguments {
  const read: AgentArguments = { mode: "conversation", kept: [], prompts: [], unknown: [], folders: [] };
  const isIn = (list: readonly string[] | undefined, word: string): boolean => list?.includes(word) === true;
  const isValue = (at: number): boolean => at < words.length && words[at] !== "--" && !FLAG.test(words[at]!);
  let [isFork, isIdNext, hadPositional] = [false, false, false];

  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    if (word === "--") {
      read.prompts.push(...words.slice(at + 1));
      break;
    }
    const flag = readFlag(resume, word);
    if (!flag) {
      if (!hadPositional && isIn(resume.once, word)) return { ...read, mode: "once" };
      if (!hadPositional && isIn(resume.others, word)) return { ...read, mode: "other" };
      if (isIdNext) read.id = word;
      isIdNext = !hadPositional && isIn(resume.names, word);
      if (!isIdNext && read.id !== word) read.prompts.push(word);
      hadPositional = true;
      continue;
    }
    const { name, value } = flag;
    const isCluster = /^-[A-Za-z]{2,}$/.test(word) && !isIn(resume.switches, word) && !isIn(resume.values, name);
    if (isIn(resume.once, name) || (isCluster && [...word].some((letter) => isIn(resume.once, `-${letter}`))))
      return { ...read, mode: "once" };
    if (isIn(resume.switches, name)) read.kept.push(at);
    else if (isIn(resume.values, name) || isIn(resume.lists, name)) {
      read.kept.push(at);
      if (value === undefined && isValue(at + 1)) read.kept.push(++at);
      if (isIn(resume.folders, name)) read.folders.push(value ?? words[at]!);
      while (value === undefined && isIn(resume.lists, name) && isValue(at + 1)) read.kept.push(++at);
    } else if (isIn(resume.forks, name)) isFork = true;
    else if (isIn(resume.names, name)) read.id = value ?? (isValue(at + 1) ? words[++at] : undefined);
    else if (isIn(resume.drop, name)) {
      const given = value ?? (isValue(at + 1) ? words[++at] : undefined);
      if (given !== undefined) read.prompts.push(given);
    } else if (isCluster || (value === undefined ? isValue(at + 1) : /\s/.test(value))) read.unknown.push(name);
    else read.kept.push(at);
  }
  return { ...read, id: !isFork && isConversationId(read.id) ? read.id : undefined };
}
