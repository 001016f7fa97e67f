// `agent install`, `uninstall` and `status`, for the command line and MCP. None of it runs in a server.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { failed, messageOf, UserError } from "../../../base/errors.ts";
import { installedExecutable } from "../../../os/process/self.ts";
import type { AgentChanges, AgentSetup } from "../../../protocol/agent-setup.ts";
import type { ConfigPlace } from "../../../protocol/messages.ts";
import { bootFolder } from "../../../storage/paths.ts";
import { loadAgents } from "../agents.ts";
import { type AgentDeclaration, commandsOf } from "../declaration.ts";
import { expandPath } from "../expand-path.ts";
import { requireAgent } from "../lookup.ts";
import type { InstallDeclaration } from "./declaration.ts";
import { applyFile, type Direction, type FileChange, planFile, standingOf } from "./files.ts";
import { hooksPart, mcpPart, type Part, pluginPart, skillPart } from "./parts.ts";

type Installable = AgentDeclaration & { install: InstallDeclaration };

/** Agents also run outside girih, where the `girih` that panes have on their PATH is missing. */
function girihProgram(): string {
  const folders = (process.env.PATH ?? "").split(":").filter((folder) => !folder.startsWith(bootFolder()));
  const found = Bun.which("girih", {
    PATH: folders.filter((folder) => !folder.endsWith("/node_modules/.bin")).join(":"),
  });
  return found ? "girih" : installedExecutable();
}

/** The path that an agent's plugin needs, if that is missing. */
function unmetNeed({ install: { folder, plugin } }: Installable): string | undefined {
  const path = plugin?.needs && resolve(expandPath(folder), expandPath(plugin.needs));
  return path && !existsSync(path) ? path : undefined;
}

function notesOn(agent: Installable, isChanged: boolean): string[] {
  const need = unmetNeed(agent);
  const { kind, install } = agent;
  const leftOut = `The hooks of ${kind} are left out until it has made ${need}. Start it once with a network, then install again.`;
  return [...(isChanged && install.note ? [install.note] : []), ...(need ? [leftOut] : [])];
}

function partsOf(agent: Installable): Part[] {
  const { folder, hooks, plugin, mcp, skills } = agent.install;
  const locate = (path: string): string => resolve(expandPath(folder), expandPath(path));
  const mcpFiles = mcp?.files.map(locate) ?? [];
  return [
    hooks && hooksPart(locate(hooks.file), hooks),
    plugin && pluginPart(locate(plugin.file), plugin.source, unmetNeed(agent) === undefined),
    mcp && mcpPart(mcpFiles.find(existsSync) ?? mcpFiles.at(-1)!, mcp, girihProgram()),
    skills === undefined ? undefined : skillPart(locate(skills)),
  ].filter((part) => part !== undefined);
}

function isFound(agent: Installable): boolean {
  return existsSync(expandPath(agent.install.folder)) || Bun.which(commandsOf(agent)[0]!) !== null;
}

/** Those that are named, else all that have something to install. */
function chooseAgents(place: ConfigPlace, kinds: readonly string[]): Installable[] {
  const all = loadAgents(place);
  const installable = all.filter((agent): agent is Installable => agent.install !== undefined);
  const bare = kinds.find((kind) => !requireAgent(all, kind).install);
  if (bare !== undefined) throw failed(`girih has nothing to install for ${bare}.`);
  return installable.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind));
}

export function agentStatus(place: ConfigPlace, kinds: readonly string[] = []): AgentSetup[] {
  return chooseAgents(place, kinds).map((agent) => {
    const setup: AgentSetup = { agent: agent.kind, found: isFound(agent), hooks: null, mcp: null, skill: null };
    for (const part of partsOf(agent)) {
      try {
        setup[part.name] = { state: standingOf(part), path: part.path };
      } catch (error) {
        setup[part.name] = { state: "unreadable", path: part.path, error: messageOf(error) };
      }
    }
    return setup;
  });
}

function diffOf({ path, before, after }: FileChange, context: number): string {
  const [from, to] = [before, after].map((text) => (text === undefined ? "/dev/null" : path));
  const options = { context, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(from!, to!, before ?? "", after ?? "", undefined, undefined, options);
}

/** The changes to every file, worked out before any is made, so that one bad file stops them all. */
export class Plan {
  private readonly agents: readonly Installable[];
  private readonly files: { agent: Installable; parts: Part[]; change: FileChange }[];

  constructor(
    private readonly direction: Direction,
    place: ConfigPlace,
    kinds: readonly string[] = [],
  ) {
    const needsFinding = direction === "install" && kinds.length === 0;
    this.agents = chooseAgents(place, kinds).filter((agent) => !needsFinding || isFound(agent));
    if (this.agents.length === 0) throw failed("No agent was found.", "Name one to set it up even so.");
    try {
      this.files = this.agents.flatMap((agent) =>
        [...Map.groupBy(partsOf(agent), ({ path }) => path)].flatMap(([path, parts]) => {
          const change = planFile(direction, path, parts);
          return change ? { agent, parts, change } : [];
        }),
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw failed(error.message, "Nothing was changed. Correct that file, or name only the other agents.");
    }
  }

  /** A diff has `context` lines around each change. Those can hold the user's keys, so a program is given none. */
  describe(context = 0): AgentChanges {
    const changed = new Set(this.files.map(({ agent }) => agent));
    return {
      applied: false,
      agents: this.agents.map(({ kind }) => kind),
      changes: this.files.map(({ agent, change }) => ({
        agent: agent.kind,
        path: change.path,
        diff: diffOf(change, context),
      })),
      notes: this.direction === "install" ? this.agents.flatMap((agent) => notesOn(agent, changed.has(agent))) : [],
    };
  }

  /** Each file is read again, since a running agent may have written it while the user was being asked. */
  apply(): void {
    for (const { parts, change } of this.direction === "install" ? this.files : this.files.toReversed()) {
      const fresh = planFile(this.direction, change.path, parts);
      if (fresh) applyFile(this.direction, fresh);
    }
  }
}
