import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defaultKeymap } from "../../src/config/keys/default-keys.ts";
import type { Home } from "../../test/support/home.ts";
import { grant, showingPlugin, writePlugin } from "../../test/support/plugin.ts";
import { writeWasmPlugin } from "../../test/support/wasm.ts";
import { outputs } from "./outputs.ts";
import type { Random } from "./random.ts";

/** The files that are set up in the soak's home. */
export interface Fixtures {
  shell: string;
  /** Lines that make a shell print something. */
  requests: string[];
  pluginUrls: string[];
  /** Saves both plugins' files anew. */
  rewritePlugins(): void;
}

/** The keys of these would end the session, or open a manager in which any Enter might. */
const UNBOUND_ACTIONS = ["quit", "launch-or-focus-plugin"];

/** Random keys must never reach a real shell. This one only prints files that it knows, and never ends by itself. */
function shellScript(folder: string, names: readonly string[]): string {
  return `#!/bin/sh
trap '' INT QUIT TSTP
while [ -t 0 ]; do
  printf '$ '
  read -r line
  case $line in
${names.map((name) => `    *@${name}) cat ${folder}/${name} ;;`).join("\n")}
  esac
done
`;
}

function configText(home: Home): string {
  const unbindings = Object.entries(defaultKeymap()).flatMap(([mode, keys]) =>
    [...keys]
      .filter(([, calls]) => calls.some(({ name }) => UNBOUND_ACTIONS.includes(name)))
      .map(([key]) => `  ${mode} { unbind ${JSON.stringify(key)}; }`),
  );
  return `web_sharing "disabled"\ndefault_cwd "${home.path}"\nkeybinds {\n${unbindings.join("\n")}\n}\n`;
}

function scriptPlugin(edition: number): string {
  return showingPlugin(`
    function start() {
      girih.subscribe(["ModeUpdate", "TabUpdate", "PaneUpdate", "Key", "Mouse", "Timer", "Visible"]);
      girih.setTimeout(0.5);
      show("edition ${edition}");
    }
    export function update({ type }) {
      shown.splice(0, shown.length - 20);
      show(type);
    }
    export const pipe = ({ name }) => show(name);`);
}

export function createFixtures(home: Home, random: Random): Fixtures {
  const texts = outputs(random);
  const folder = home.mkdir("outputs");
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(folder, name), text);
  const shell = home.write("bin/shell", shellScript(folder, Object.keys(texts)));
  home.write("bin/brief", "#!/bin/sh\necho done\nexit $#\n");
  symlinkSync(Bun.which("cat")!, join(home.path, "bin/cat"));
  // With nothing else on PATH, no click or copy can start a program of the desktop.
  Object.assign(home.env, { PATH: join(home.path, "bin"), SHELL: shell, EDITOR: shell });
  home.write(".config/girih/config.kdl", configText(home));

  const wasmPath = join(home.mkdir("plugins"), "soak.wasm");
  grant(home, wasmPath);
  const scriptUrl = writePlugin(home, "");
  let edition = 0;
  const rewritePlugins = (): void => {
    writePlugin(home, scriptPlugin(++edition), { permissions: [] });
    writeWasmPlugin(wasmPath, ({ read, print }) => ({ load: read, pipe: read, render: print(`edition ${edition}`) }));
  };
  rewritePlugins();
  return {
    shell,
    requests: Object.keys(texts).map((name) => `@${name}\n`),
    pluginUrls: [scriptUrl, `file:${wasmPath}`],
    rewritePlugins,
  };
}
