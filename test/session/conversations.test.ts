import { expect, test } from "bun:test";
import { parseAgents } from "../../src/config/agents/agents.ts";
import { isResumable } from "../../src/config/agents/declaration.ts";
import { agentRunBy } from "../../src/session/agents/recognise.ts";
import { agentInArguments, agentInLine } from "../../src/session/conversations/agent-command.ts";
import { resumeArguments } from "../../src/session/conversations/arguments.ts";
import { settleClaims } from "../../src/session/conversations/claims.ts";
import { Entries } from "../../src/session/conversations/entries.ts";
import { type Evidence, matchConversations } from "../../src/session/conversations/matching.ts";

const agents = parseAgents(undefined).filter(isResumable);

test.each([
  ["claude 'fix it' --model opus", "claude --resume ID --model opus"],
  ["claude --dangerously-skip-permissions fix", "claude --resume ID --dangerously-skip-permissions"],
  ["claude -c", "claude --resume ID"],
  ['claude "$(cat task.md)"', "claude --resume ID"],
  ["cat task.md | claude", "claude --resume ID"],
  ["claude < task.md", "claude --resume ID"],
  ["claude --novel 'fix it'", "claude --resume ID"],
  ["cd app && make && KEY=$K npx @openai/codex -m o3 fix", "cd app && KEY=$K npx @openai/codex resume ID -m o3"],
  ["codex resume OLD 'fix it'", "codex resume ID"],
  ["gemini -i 'fix it' -y", "gemini --resume ID -y"],
  ["opencode --prompt='fix it'; exec bash", "opencode --session ID; exec bash"],
  ["pi --thinking high @notes.md 'fix it'", "pi --session ID --thinking high"],
])("%s is resumed with its settings and without its prompt", (line, resumed) => {
  const command = agentInLine({ agents }, line)!;
  expect(command.rewrite(resumeArguments(command.agent.resume, "ID"), false)).toBe(resumed);
});

test("a command's mode, and the conversation that it names", () => {
  const read = (...argv: string[]) => agentInArguments({ agents }, argv);
  expect(read("sh", "-c", "codex exec fix")?.mode).toBe("once");
  expect(read("claude", "-cp", "fix")?.mode).toBe("once");
  expect(read("claude", "mcp", "serve")?.mode).toBe("other");
  expect(read("claude", "--resume", "a1")?.id).toBe("a1");
  expect(read("claude", "--resume", "a1", "--fork-session")?.id).toBeUndefined();
  expect(read("man", "claude")).toBeUndefined();
});

test.each([
  ["firejail --net=eth0 claude fix", false, "firejail --net=eth0 claude --resume ID"],
  ["cd app && firejail claude; exec bash", false, "cd app && firejail claude --resume ID; exec bash"],
  ["cd app && cc fix", true, "cd app && cc --resume ID"],
  ["git checkout claude && ./start.sh", false, undefined],
  ["./ask.sh 'fix it' claude", false, undefined],
  ["cc && deploy", true, undefined],
])("%s is taken for the agent's launcher or alias only if nothing else can be", (line, isAlias, resumed) => {
  const claude = agents.filter(({ kind }) => kind === "claude");
  const command = agentInLine({ agents: claude, wasRunning: true, isAlias }, line);
  expect(command?.rewrite(["--resume", "ID"], false)).toBe(resumed);
});

test.each(["/opt/bin/helper", "helper.exe", "/lib/python3/site-packages/helper_cli/main.py"])(
  "%s, which is recognised as an agent, is resumed as one",
  (program) => {
    const agent = { ...agents[0]!, commands: ["/opt/bin/helper"], packages: ["helper_cli"] };
    expect(agentRunBy([agent], [program])?.agent).toBe(agent);
    expect(agentInArguments({ agents: [agent] }, [program])?.agent).toBe(agent);
  },
);

const stored = (id: string, at: number, letters: string) => ({
  ...{ id, file: id, startedAt: at, isEmpty: false },
  messages: [{ isPrompt: true, at, letters }],
});
const evidence = (at: number, letters: string): Evidence => ({
  ...{ startedAt: 0, prompts: [], screen: letters, isIdle: true },
  entries: [{ at, letters }],
});

test("a prompt that was stored before it was typed, or with other words, is another pane's", () => {
  const all = [stored("early", 1000, "fixit"), stored("own", 5100, "fixit"), stored("other", 5050, "testit")];
  expect(matchConversations(evidence(5000, "fixit"), all)).toEqual(["own"]);
  expect(matchConversations(evidence(5000, "shipit"), all)).toEqual([]);
});

test("an older conversation that ends as the screen does is taken only if the pane has not been prompted", () => {
  const screen = "ananswerthatbothhappentoendwith";
  const all = [stored("old", 1000, screen)];
  const prompted = { ...evidence(5000, "fixit"), startedAt: 4000, screen };
  expect(matchConversations(prompted, all)).toEqual([]);
  expect(matchConversations({ ...prompted, entries: [], prompts: ["fixit"] }, all)).toEqual([]);
  const searched = { at: 5000, letters: "answer", isInDialog: true };
  expect(matchConversations({ ...prompted, entries: [searched] }, all)).toEqual(["old"]);
});

test("a new conversation that was called off or refused leaves the pane in the old one", () => {
  const words = "thewordsoftheoldconversation";
  const matchAfter = (...inputs: [string, "idle" | "blocked"][]) => {
    const entries = new Entries({ clears: ["/new"] });
    for (const [text, state] of inputs) entries.read(Buffer.from(text), 5000, state);
    const old = stored("old", 1000, words);
    if (inputs.some(([text]) => text === "more\r")) old.messages.push({ isPrompt: true, at: 5010, letters: "more" });
    const known = { id: "old", at: 1000, isFirm: true };
    return matchConversations({ ...evidence(0, words), entries: entries.list, known }, [old]);
  };
  expect(matchAfter(["/new\r", "idle"])).toEqual([]);
  expect(matchAfter(["/new\r", "idle"], ["\x1b", "blocked"])).toEqual(["old"]);
  expect(matchAfter(["/new\r", "idle"], ["more\r", "idle"])).toEqual(["old"]);
});

test("panes that cannot be told apart get no conversation, and a certain one is ruled out for the others", () => {
  const claim = (...ids: string[]) => ({ ids, isFirm: false });
  expect(settleClaims([claim("a", "b"), claim("a", "b")]).size).toBe(0);
  expect(settleClaims([claim("a"), claim("a")]).size).toBe(0);
  expect([...settleClaims([claim("a", "b"), claim("b")]).values()]).toEqual(["b", "a"]);
});
