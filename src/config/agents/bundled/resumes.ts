// How the bundled agents' conversations are found and resumed. The flags are those of each one's `--help`.

import type { Resume } from "../resume.ts";

function list(...lines: string[]): string[] {
  return lines.join(" ").split(" ");
}

/** A path in a folder that a variable may move. */
function under(variable: string, usual: string, path: string): string {
  return `$${variable}/${path}|${usual}/${path}`;
}

export const claudeResume: Resume = {
  args: ["--resume", "{id}"],
  switches: list(
    "--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare --brief --chrome",
    "--dangerously-skip-permissions --disable-slash-commands --exclude-dynamic-system-prompt-sections --ide",
    "--no-chrome --restricted --safe-mode --strict-mcp-config --verbose",
  ),
  values: list(
    "--agent --agents --append-system-prompt --append-system-prompt-file --autocompact -d --debug --debug-file",
    "--effort --fallback-model --model -n --name --permission-mode --plugin-dir --plugin-url --prompt-suggestions",
    "--remote-control --remote-control-session-name-prefix --setting-sources --settings --system-prompt",
    "--system-prompt-file --system-prompt-snapshot",
  ),
  lists: list(
    "--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --mcp-config --tools",
  ),
  drop: list("-c --continue --file --from-pr --teleport --tmux -w --worktree"),
  names: list("-r --resume --session-id"),
  forks: ["--fork-session"],
  once: list("-p --print --bg --background --cloud ultrareview"),
  others: list("agents attach auth doctor gateway install logs mcp plugin plugins setup-token update upgrade"),
  clears: list("/clear /new /reset"),
  leaves: list("/resume /continue /fork /branch"),
  record: { file: under("CLAUDE_CONFIG_DIR", "~/.claude", "sessions/{pid}.json"), id: "sessionId" },
  transcripts: {
    files: under("CLAUDE_CONFIG_DIR", "~/.claude", "projects/*/{id}.jsonl"),
    folder: "cwd",
    started: "timestamp",
    role: "message.role",
    text: "message.content",
    time: "timestamp",
  },
};

export const codexResume: Resume = {
  args: ["resume", "{id}"],
  switches: list(
    "--approve-for-me --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust --full-auto",
    "--no-alt-screen --no-daemon --oss --search --strict-config --yolo",
  ),
  values: list(
    "-a --ask-for-approval --add-dir -c --config -C --cd --disable --enable --local-provider -m --model -p --profile",
    "--remote --remote-auth-token-env -s --sandbox",
  ),
  drop: list("--all -i --image --include-non-interactive --last --worktree"),
  names: ["resume"],
  once: list("exec e review queue"),
  others: list("agents app-server doctor exec-server login mcp mcp-server plugin remote-control sandbox update"),
  folders: list("-C --cd"),
  clears: list("/new /clear"),
  leaves: list("/resume /fork"),
  transcripts: {
    files: under("CODEX_HOME", "~/.codex", "sessions/*/*/*/rollout-*-{id}.jsonl"),
    id: "payload.id",
    folder: "payload.cwd",
    started: "payload.timestamp",
    child: "payload.source.subagent",
    role: "payload.role",
    text: "payload.content",
    time: "timestamp",
  },
};

export const geminiResume: Resume = {
  args: ["--resume", "{id}"],
  switches: list(
    "--accept-raw-output-risk -d --debug --raw-output -s --sandbox --screen-reader --skip-trust -y --yolo",
  ),
  values: list(
    "--admin-policy --allowed-mcp-server-names --allowed-tools --approval-mode -e --extensions",
    "--include-directories -m --model --policy",
  ),
  drop: list("-i --prompt-interactive --promptInteractive --session-file -w --worktree"),
  names: list("-r --resume --session-id"),
  once: list("-p --prompt"),
  others: list("extensions extension gemma hooks hook mcp models skills skill"),
  clears: list("/clear /new"),
  leaves: list("/resume /chat"),
  transcripts: {
    files: under("GEMINI_CLI_HOME", "~", ".gemini/tmp/*/chats/session-*.jsonl"),
    id: "sessionId",
    folder: "projectHash",
    started: "startTime",
    role: "type",
    assistant: "gemini",
    text: "content",
    time: "timestamp",
  },
};

export const opencodeResume: Resume = {
  args: ["--session", "{id}"],
  switches: list("--auto --mdns --mini --no-replay --print-logs --pure"),
  values: list("--agent --hostname --log-level -m --model --mdns-domain --port --replay-limit"),
  lists: ["--cors"],
  drop: list("-c --continue --prompt"),
  names: list("-s --session"),
  forks: ["--fork"],
  once: list("run pr github"),
  others: list("acp attach auth db debug mcp providers serve upgrade web"),
  clears: list("/new /clear"),
  leaves: list("/sessions /resume /continue /fork"),
  database: {
    file: under("XDG_DATA_HOME", "~/.local/share", "opencode/opencode.db"),
    conversations:
      "SELECT id, directory AS folder, time_created AS started, time_updated AS updated FROM session " +
      "WHERE parent_id IS NULL ORDER BY time_updated DESC",
    messages:
      "SELECT message.data ->> 'role' AS role, part.data ->> 'text' AS text, part.time_created AS time " +
      "FROM part JOIN message ON message.id = part.message_id " +
      "WHERE part.session_id = ? AND part.data ->> 'type' = 'text' ORDER BY part.time_created DESC",
  },
};

export const piResume: Resume = {
  args: ["--session", "{id}"],
  switches: list(
    "-nbt --no-builtin-tools -nc --no-context-files -ne --no-extensions -np --no-prompt-templates --no-session",
    "-ns --no-skills --no-themes -nt --no-tools --offline --verbose",
  ),
  values: list(
    "--api-key --append-system-prompt -e --extension --model --models --prompt-template --provider --session-dir",
    "--skill --system-prompt --theme --thinking -t --tools",
  ),
  drop: list("-c --continue --fork -r --resume"),
  names: ["--session"],
  once: list("-p --print --mode"),
  others: list("config install list remove uninstall update"),
  clears: ["/new"],
  leaves: list("/resume /fork /clone /import"),
  transcripts: {
    files: under("PI_CODING_AGENT_DIR", "~/.pi/agent", "sessions/*/*_{id}.jsonl"),
    id: "id",
    folder: "cwd",
    started: "timestamp",
    role: "message.role",
    text: "message.content",
    time: "timestamp",
  },
};

export const kiloResume: Resume = {
  ...opencodeResume,
  drop: [...opencodeResume.drop!, "--worktree"],
  forks: list("--fork --cloud-fork"),
  once: list("run pr github cloud roll-call"),
  others: list("acp attach auth config console daemon db debug mcp remote serve upgrade worktree"),
  database: { ...opencodeResume.database!, file: under("XDG_DATA_HOME", "~/.local/share", "kilo/kilo.db") },
};

export const qwenResume: Resume = {
  args: ["--resume", "{id}"],
  switches: list("--bare -d --debug --experimental-lsp --insecure --safe-mode --screen-reader -y --yolo"),
  values: list(
    "--add-dir --advisor --allowed-mcp-server-names --allowed-tools --append-system-prompt --approval-mode --auth-type",
    "--core-tools --disable-mcp-server --exclude-tools -e --extensions --fallback-model --include-directories -m --model",
    "--mcp-config --openai-api-key --openai-base-url --output-style --proxy --system-prompt --workflow-mode",
  ),
  drop: list("-c --continue -i --prompt-interactive --worktree"),
  names: list("-r --resume --session-id"),
  forks: ["--fork-session"],
  once: list("-p --prompt batch review"),
  others: list("agents attach auth backup board channel daemon extensions hooks mcp serve sessions update worker"),
  clears: list("/clear /new /reset"),
  leaves: ["/resume"],
  transcripts: {
    files: "~/.qwen/projects/*/chats/{id}.jsonl",
    folder: "cwd",
    started: "timestamp",
    role: "type",
    text: "message.parts",
    time: "timestamp",
  },
};

export const copilotResume: Resume = {
  args: ["--resume={id}"],
  switches: list(
    "--allow-all --allow-all-paths --allow-all-tools --allow-all-urls --autopilot --disable-builtin-mcps",
    "--disallow-temp-dir --experimental --no-ask-user --no-auto-update --no-color --no-custom-instructions --no-mouse",
    "--no-remote --plan --screen-reader --yolo",
  ),
  values: list(
    "--add-dir --additional-mcp-config --agent -C --context --disable-mcp-server --log-dir --log-level",
    "--max-ai-credits --max-autopilot-continues --mode --model --plugin-dir --reasoning-effort",
  ),
  lists: list("--allow-tool --allow-url --available-tools --deny-tool --deny-url --excluded-tools --secret-env-vars"),
  drop: list("--attachment --connect --continue -i --interactive -n --name"),
  names: list("-r --resume --session-id"),
  once: list("-p --prompt init workflow"),
  others: list("app config login lsp mcp memories plugin sandbox sessions skill update"),
  folders: ["-C"],
  clears: list("/clear /new"),
  leaves: ["/resume"],
  transcripts: {
    files: under("COPILOT_HOME", "~/.copilot", "session-state/{id}/events.jsonl"),
    folder: "data.context.cwd",
    started: "data.startTime",
    role: "type",
    user: "user.message",
    assistant: "assistant.message",
    text: "data.content",
    time: "timestamp",
  },
};
