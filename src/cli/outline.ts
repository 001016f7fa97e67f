import { type Command, GLOBAL_ARGS, type Outline, OVERVIEW } from "./command.ts";

export async function outlineOf({ name, alias, summary, usage }: Command): Promise<Outline> {
  return { name, alias, summary, args: {}, ...(await usage?.()) };
}

/** The whole command line, from which completions and the reference are made. */
export async function outlineAll(program: string, commands: readonly Command[]): Promise<Outline> {
  return { name: program, summary: OVERVIEW, args: GLOBAL_ARGS, children: await Promise.all(commands.map(outlineOf)) };
}
