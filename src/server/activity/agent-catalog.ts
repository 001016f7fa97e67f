import type { AgentDeclaration } from "../../config/agents/declaration.ts";
import type { AgentPort } from "../../session/ports.ts";
import { FollowedFile, type FollowedFileServices } from "./followed-file.ts";

/** The agents that a session knows: the user's, read again whenever their file changes, and the bundled ones. */
export class AgentCatalog implements AgentPort {
  isLoaded = false;
  private agents: readonly AgentDeclaration[] = [];
  /** Unset until a pane runs something other than a shell. */
  private file: FollowedFile | undefined;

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

  close(): void {
    this.file?.close();
  }

  /** A file that does not parse leaves the last good declarations. */
  private follow(): FollowedFile {
    const { AGENTS_FILE, parseAgents }: typeof import("../../config/agents/agents.ts") =
      require("../../config/agents/agents.ts");
    this.agents = parseAgents(undefined);
    const file = new FollowedFile(this.runtime, AGENTS_FILE, (text) => {
      this.agents = parseAgents(text);
      this.changed();
    });
    void file.firstRead.then(() => {
      this.isLoaded = true;
      this.changed();
    });
    return file;
  }
}
