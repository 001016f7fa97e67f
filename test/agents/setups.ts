// How each real agent is pointed at the mock model, and kept from updating itself or reporting home.

export const MADE_UP_KEY = "made-up-key-for-the-mock-model";

type Keys = readonly string[];

export interface Setup {
  /** The kind, and the name of its program. */
  kind: string;
  /** The arguments to start it with. */
  args?: string[];
  env(url: string): Record<string, string>;
  /** Files under the home. An object is written as JSON. */
  files(url: string): Record<string, string | object>;
  /** Text that it shows once it has started. */
  ready: RegExp;
  /** The dialogs that it may start with. `asks` is what `state_message` must say. */
  dialogs?: readonly { shows: RegExp; asks?: RegExp; keys: Keys }[];
  permission?: { shows: RegExp; asks: RegExp; approve: Keys; deny: Keys };
  /** `before` and `after` enter and leave the mode in which it can ask. */
  question?: { before?: Keys; answer: Keys; after?: Keys };
  /** False if it gives up when the API is overloaded. */
  retries?: boolean;
  /** In place of Esc. */
  interrupt?: Keys;
  /** How to open some of its menus, and to leave them if Esc does not. */
  menus: readonly { types?: string; keys?: Keys; leave?: Keys }[];
  /** `girih agent install` has hooks for it. */
  installs?: boolean;
  /** The hooks that the manual of 0.1 gave for it. */
  byHand?: { file: string; hooks: object };
}

const ENTER = ["Enter"];
const ESC = ["Esc"];
const COMPLETION = { types: "/mo", leave: ["Backspace", "Backspace", "Backspace"] };

function reporting(state: string, matcher?: string): object[] {
  return [
    { matcher, hooks: [{ type: "command", command: `[ -z "$GIRIH" ] || girih action set-pane-state ${state}` }] },
  ];
}

const OPENCODE_SCREENS = {
  ready: /ctrl\+p commands/,
  permission: { shows: /Allow once/, asks: /Permission required/, approve: ENTER, deny: ESC },
  question: { answer: ENTER },
  interrupt: ["Esc", "Esc"],
  menus: [COMPLETION, { keys: ["Ctrl p"] }, { types: "/models", keys: ENTER }, { types: "/help", keys: ENTER }],
};

export const SETUPS: readonly Setup[] = [
  {
    kind: "claude",
    ready: /\? for shortcuts/,
    dialogs: [{ shows: /Yes, I trust this/, asks: /[Tt]rust/, keys: ["Down", "Enter"] }],
    permission: { shows: /Esc to cancel/, asks: /proceed\?/, approve: ENTER, deny: ESC },
    question: { answer: ENTER },
    menus: [
      COMPLETION,
      { types: "/model", keys: ENTER },
      { types: "/status", keys: ENTER },
      { types: "/help", keys: ENTER },
      { keys: ["Ctrl r"] },
      { keys: ["Ctrl o"] },
    ],
    installs: true,
    byHand: {
      file: ".claude/settings.json",
      hooks: {
        UserPromptSubmit: reporting("working"),
        PostToolUse: reporting("working"),
        Notification: reporting("blocked", "permission_prompt"),
        Stop: reporting("idle"),
      },
    },
    args: ["--permission-mode", "default"],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: MADE_UP_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ENABLE_TOOL_SEARCH: "false",
    }),
    files: () => ({
      ".claude.json": { hasCompletedOnboarding: true, customApiKeyResponses: { approved: [MADE_UP_KEY.slice(-20)] } },
    }),
  },
  {
    kind: "codex",
    ready: /mock-model.* · /,
    dialogs: [
      { shows: /[Tt]rust (this|the contents)/, asks: /[Tt]rust/, keys: ENTER },
      { shows: /[Hh]ooks need review/, keys: ["Down", "Enter"] },
    ],
    permission: { shows: /Yes, proceed/, asks: /run the following/, approve: ENTER, deny: ESC },
    question: { before: ["Shift Tab"], answer: ENTER, after: ["Shift Tab"] },
    menus: [COMPLETION, { types: "/model", keys: ENTER }, { types: "/permissions", keys: ENTER }, { keys: ["Ctrl r"] }],
    installs: true,
    env: () => ({ MOCK_MODEL_KEY: MADE_UP_KEY }),
    files: (url) => ({
      ".codex/config.toml": [
        'model = "mock-model"',
        'model_provider = "loopback"',
        'approval_policy = "on-request"',
        "check_for_update_on_startup = false",
        "analytics.enabled = false",
        "[model_providers.loopback]",
        'name = "Loopback"',
        `base_url = "${url}/v1"`,
        'env_key = "MOCK_MODEL_KEY"',
        "",
      ].join("\n"),
    }),
  },
  {
    kind: "gemini",
    ready: /Type your message/,
    dialogs: [{ shows: /Do you trust/, asks: /trust/, keys: ENTER }],
    permission: { shows: /Allow once/, asks: /Allow execution/, approve: ENTER, deny: ESC },
    question: { answer: ENTER },
    menus: [COMPLETION, { types: "/model", keys: ENTER }, { types: "/settings", keys: ENTER }, { keys: ["Ctrl r"] }],
    installs: true,
    byHand: {
      file: ".gemini/settings.json",
      hooks: {
        BeforeAgent: reporting("working"),
        AfterTool: reporting("working"),
        Notification: reporting("blocked"),
        AfterAgent: reporting("idle"),
      },
    },
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: MADE_UP_KEY }),
    files: () => ({
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-flash" },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      },
    }),
  },
  {
    kind: "opencode",
    ...OPENCODE_SCREENS,
    installs: true,
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_DEFAULT_PLUGINS: "1" }),
    files: (url) => ({ ".config/opencode/opencode.json": opencodeSettings(url) }),
  },
  {
    kind: "pi",
    ready: /mock-model/,
    menus: [
      COMPLETION,
      { types: "/model", keys: ENTER },
      { types: "/settings", keys: ENTER },
      { types: "/tree", keys: ENTER },
    ],
    installs: true,
    env: () => ({ PI_OFFLINE: "1" }),
    files: (url) => ({
      ".pi/agent/settings.json": { defaultProvider: "loopback", defaultModel: "mock-model" },
      ".pi/agent/models.json": {
        providers: {
          loopback: {
            api: "openai-completions",
            baseUrl: `${url}/v1`,
            apiKey: MADE_UP_KEY,
            models: [{ id: "mock-model" }],
          },
        },
      },
    }),
  },
  {
    kind: "qwen",
    // It puts the prompt back in its input box.
    interrupt: ["Esc", "Ctrl u"],
    ready: /Type your message/,
    permission: { shows: /Yes, allow once/, asks: /Allow execution/, approve: ENTER, deny: ESC },
    question: { answer: ENTER },
    menus: [COMPLETION, { types: "/settings", keys: ENTER }, { types: "/theme", keys: ENTER }, { keys: ["Ctrl r"] }],
    args: ["--approval-mode", "default"],
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: MADE_UP_KEY, OPENAI_MODEL: "mock-model" }),
    files: () => ({
      ".qwen/settings.json": {
        security: { auth: { selectedType: "openai" } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        // These send the conversation to the model again, which would count as a second arrival.
        ui: { enableFollowupSuggestions: false },
        memory: { enableManagedAutoMemory: false },
      },
    }),
  },
  {
    kind: "copilot",
    ready: /Interactive ·/,
    dialogs: [{ shows: /Do you trust/, asks: /trust/, keys: ENTER }],
    permission: { shows: /to run this/, asks: /run this command/, approve: ENTER, deny: ESC },
    question: { answer: ENTER },
    interrupt: ["Esc", "Esc"],
    menus: [COMPLETION, { types: "/model", keys: ENTER }, { types: "/theme", keys: ENTER }],
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: MADE_UP_KEY,
      COPILOT_MODEL: "mock-model",
    }),
    files: () => ({}),
  },
  {
    kind: "kilo",
    ...OPENCODE_SCREENS,
    permission: { ...OPENCODE_SCREENS.permission, deny: ["Esc", "Enter"] },
    env: () => ({ KILO_DISABLE_MODELS_FETCH: "1", KILO_DISABLE_DEFAULT_PLUGINS: "1", KILO_TELEMETRY_LEVEL: "off" }),
    files: (url) => ({ ".config/kilo/kilo.json": { ...opencodeSettings(url), snapshot: false } }),
  },
  {
    kind: "crush",
    retries: false,
    ready: /ctrl\+p commands/,
    permission: { shows: /Deny/, asks: /Permission Required/, approve: ENTER, deny: ESC },
    interrupt: ["Esc", "Esc"],
    menus: [{ keys: ["Ctrl p"] }, { keys: ["Ctrl l"] }, { keys: ["Tab"], leave: ["Tab"] }],
    env: () => ({ CRUSH_DISABLE_PROVIDER_AUTO_UPDATE: "1", CRUSH_DISABLE_METRICS: "1" }),
    files: (url) => ({
      ".config/crush/crush.json": {
        providers: {
          loopback: {
            type: "openai-compat",
            base_url: `${url}/v1`,
            api_key: MADE_UP_KEY,
            models: [{ id: "mock-model", name: "mock-model", context_window: 128_000, default_max_tokens: 4000 }],
          },
        },
      },
    }),
  },
  {
    kind: "cn",
    ready: /Ask anything/,
    permission: { shows: /to continue\?/, asks: /to continue\?/, approve: ENTER, deny: ESC },
    menus: [COMPLETION, { types: "/model", keys: ENTER }, { types: "/config", keys: ENTER }],
    env: () => ({ CONTINUE_CLI_ENABLE_TELEMETRY: "0", CONTINUE_CLI_DISABLE_AUTO_UPDATE: "1" }),
    files: (url) => ({
      ".continue/.onboarding_complete": "",
      ".continue/config.yaml": {
        name: "Loopback",
        version: "1.0.0",
        schema: "v1",
        models: [
          { name: "mock-model", provider: "openai", model: "mock-model", apiBase: `${url}/v1`, apiKey: MADE_UP_KEY },
        ],
      },
    }),
  },
];

function opencodeSettings(url: string): object {
  return {
    autoupdate: false,
    permission: { bash: "ask" },
    model: "loopback/mock-model",
    provider: {
      loopback: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: MADE_UP_KEY },
        models: { "mock-model": {} },
      },
    },
  };
}
