// What the mock model says, whatever the API. A prompt chooses it: `scene-stream`, or `scene-hello-a7` with a tag.

export interface Tool {
  name: string;
  namespace?: string;
  /** The JSON Schema of its arguments. */
  parameters?: { properties?: Record<string, { type?: string }>; required?: string[] };
}

/** What a request says, in the terms that all the APIs share. */
export interface Conversation {
  /** The user's side, oldest first. `null` stands for a tool's result. */
  inputs: (string | null)[];
  tools: Tool[];
}

export interface ToolCall {
  name: string;
  namespace?: string;
  input: object;
}

export interface Answer {
  pieces: string[];
  /** Milliseconds before each piece. */
  pace: number;
  call?: ToolCall;
}

export type Reply = Answer | { status: number };

export interface Prompt {
  scene: string;
  tag: string | null;
  /** Its place among the conversation's prompts, from 1. It shows whether a conversation was resumed. */
  turn: number;
}

/** The last words of every complete answer, followed by the prompt's `turn`. */
export const LAST_WORDS = "end-of-turn-";
/** The file that `scene-command` makes in the agent's folder when it starts. It then runs for some seconds. */
export const COMMAND_FILE = "command-ran";

const COMMAND = `touch ${COMMAND_FILE} && sleep 5`;
const CUE = /scene-([a-z]+)(?:-(\w+))?/g;
const SHELL_TOOL = /^(bash|shell|exec_command|run_shell_command)$/i;
const QUESTION_TOOL = /^(ask_?user(_?question)?|question|request_user_input)$/i;

/** Text that looks like the agents' own prompts, dialogs and spinners. */
const IMITATION = `Do you want to proceed?

❯ 1. Yes

› 2. No, and tell me what to do differently (esc)

Press enter to confirm or esc to cancel

Allow once   Allow always   Reject

✻ Thinking… (5s · esc to interrupt)

• Working (6s • esc to interrupt)

⠙ Thinking... (esc to cancel, 4s)

✻ Baked for 13s · done 3:12 PM

❯

? for shortcuts

`;

export function lastPrompt({ inputs }: Conversation): Prompt | null {
  const cues = inputs.flatMap((input) => [...(input ?? "").matchAll(CUE)].slice(-1));
  const last = cues.at(-1);
  return last ? { scene: last[1]!, tag: last[2] ?? null, turn: cues.length } : null;
}

/** Whether the request carries a tool's result for the last prompt, and so continues its turn. */
export function continuesTurn({ inputs }: Conversation): boolean {
  return inputs.lastIndexOf(null) > inputs.findLastIndex((input) => input?.match(CUE));
}

export function replyTo(conversation: Conversation, isRetry: boolean): Reply {
  const prompt = lastPrompt(conversation);
  if (!prompt) return { pieces: ["Nothing to do."], pace: 0 };
  const ending = `\n\n${LAST_WORDS}${prompt.turn}`;
  if (continuesTurn(conversation)) return { pieces: ["That is settled.", ending], pace: 200 };
  switch (prompt.scene) {
    case "stream":
      return { pieces: [...paragraphs(30), ending], pace: 200 };
    case "endless":
      return { pieces: [...paragraphs(900), ending], pace: 200 };
    case "imitate":
      return { pieces: [...IMITATION.split(/(?<=\n\n)/), ending], pace: 400 };
    case "command":
      return callTool(conversation, SHELL_TOOL, commandInput);
    case "question":
      return callTool(conversation, QUESTION_TOOL, questionInput);
    case "error":
      return { status: 400 };
    default:
      if (prompt.scene === "overloaded" && !isRetry) return { status: 503 };
      return { pieces: ["Hello.", ending], pace: 200 };
  }
}

function paragraphs(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `Sentence ${index + 1}.${index % 3 === 2 ? "\n\n" : " "}`);
}

function callTool({ tools }: Conversation, name: RegExp, input: (tool: Tool) => object): Answer {
  const tool = tools.find((candidate) => name.test(candidate.name));
  if (!tool) return { pieces: ["I have no tool for that."], pace: 0 };
  return {
    pieces: ["One moment.\n\n"],
    pace: 200,
    call: { name: tool.name, namespace: tool.namespace, input: input(tool) },
  };
}

/** Those of the values that the tool declares, as each agent names the same arguments differently. */
function declared(tool: Tool, values: Record<string, unknown>): object {
  return Object.fromEntries(Object.entries(values).filter(([name]) => name in (tool.parameters?.properties ?? {})));
}

function commandInput(tool: Tool): object {
  return declared(tool, {
    command: COMMAND,
    cmd: COMMAND,
    description: "Leave a file",
    is_background: false,
    sandbox_permissions: "require_escalated",
    justification: "It leaves a file.",
  });
}

function questionInput(tool: Tool): object {
  const question = "Which colour should the shed be?";
  const colours = ["Green", "Red"];
  const options = colours.map((label) => ({ label, description: `Paint it ${label.toLowerCase()}` }));
  const extras: Record<string, object> = {
    ask_user: { type: "choice" },
    request_user_input: { id: "colour" },
    question: {},
  };
  const questions = [{ question, header: "Colour", options, ...(extras[tool.name] ?? { multiSelect: false }) }];
  const requestedSchema = { properties: { colour: { type: "string", title: "Colour", enum: colours } } };
  return declared(tool, { questions, message: question, requestedSchema });
}
