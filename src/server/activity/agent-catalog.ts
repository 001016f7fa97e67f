import { failed } from "../../base/errors.ts";
import type { AgentDeclaration, AgentRule } from "../../config/agents/declaration.ts";
import type { AgentScreen } from "../../session/agents/agent-screen.ts";
import type { AgentPort } from "../../session/ports.ts";
import { FollowedFile, type FollowedFileServices } from "./followed-file.ts";
import { RuleBudget } from "./rule-budget.ts";

/** The agents that a session knows: the user's, read again whenever their file changes, and the bundled ones. */
export class AgentCatalog implements AgentPort {
  isLoaded = false;
  private agents: readonly AgentDeclaration[] = [];
  /** Unset until a pane runs something other than a shell. */
  private file: FollowedFile | undefined;
  private bundled: readonly AgentDeclaration[] = [];
  private readonly budget = new RuleBudget<AgentRule>((rule) => this.giveUp(rule));

  constructor(
    private readonly runtime: FollowedFileServices,
    private readonly changed: () => void,
  ) {}

  current(): readonly AgentDeclaration[] {
    this.file ??= this.follow();
    return this.agents;
  }

  async all(): Promise<readonly AgentDeclaration[]> {
    this.file ??= this.follow();
    await this.file.firstRead;
    return this.agents;
  }

  ruleOf(agent: AgentDeclaration, screen: AgentScreen): AgentRule | undefined {
    const matches = (rule: AgentRule): boolean => screen.matches(agent, rule);
    return this.bundled.includes(agent) ? agent.rules?.find(matches) : this.budget.find(agent.rules ?? [], matches);
  }

  close(): void {
    this.file?.close();
  }

  /** The later rules go too: an `idle` rule may count on a `working` one before it. */
  private giveUp(rule: AgentRule): void {
    const agent = this.agents.find(({ rules }) => rules?.includes(rule));
    if (!agent?.rules) return;
    const index = agent.rules.indexOf(rule);
    this.agents = this.agents.with(this.agents.indexOf(agent), { ...agent, rules: agent.rules.slice(0, index) });
    const which = `Rule ${index + 1} of the agent "${agent.kind}"`;
    this.file?.complain(failed(`${which} is too slow. It and the later ones are off until agents.kdl is saved again.`));
  }

  /** A file that does not parse leaves the last good declarations. */
  private follow(): FollowedFile {
    const { AGENTS_FILE, parseAgents }: typeof import("../../config/agents/agents.ts") =
      require("../../config/agents/agents.ts");
    this.agents = this.bundled = parseAgents(undefined);
    const file = new FollowedFile(this.runtime, AGENTS_FILE, (text) => {
      this.agents = parseAgents(text);
      this.budget.reset();
      this.changed();
    });
    void file.firstRead.then(() => {
      this.isLoaded = true;
      this.changed();
    });
    return file;
  }
}
