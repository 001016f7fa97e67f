import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Permission } from "../../src/plugins/api/permissions.ts";
import { PERMISSION_NAMES } from "../../src/plugins/api/permissions.ts";
import { eventually, type Session } from "../support/index.ts";
import { writePlugin } from "../support/plugin.ts";

/** A real plugin that sends the commands it finds in its folder, and writes down the answers and its events. */
function source(permissions: readonly Permission[]): string {
  return `import * as girih from "girih/plugin";
    let next = 0;
    function serve() {
      if (!girih.fileInfo("ask-" + next)) return;
      const { name, payload } = JSON.parse(girih.readFile("ask-" + next));
      let answer;
      try {
        answer = { value: girih[name[0].toLowerCase() + name.slice(1)](payload) };
      } catch (error) {
        answer = { refusal: error.message };
      }
      girih.writeFile("answer-" + next++, JSON.stringify(answer));
    }
    export function load() {
      if (${permissions.length}) girih.requestPluginPermissions(${JSON.stringify(permissions)});
      setInterval(serve, 5);
    }
    export function update(event) {
      // Large outputs are cut, so that reading them back stays quick.
      const cut = (key, value) => ["stdout", "stderr", "body"].includes(key) ? girih.decodeText(value.slice(-200)) : value;
      girih.writeFile("events", JSON.stringify(event, cut) + "\\n", { append: true });
    }
    export const render = () => "driver";`;
}

let drivers = 0;

export class Driver {
  readonly folder: string;
  readonly url: string;
  paneId = "";
  #asked = 0;

  constructor(
    readonly session: Session,
    permissions: readonly Permission[] = PERMISSION_NAMES,
  ) {
    const name = `driver-${drivers++}`;
    this.folder = session.home.mkdir(name);
    this.url = writePlugin(session.home, source(permissions), { name: `${name}.ts`, permissions });
  }

  async open(...args: string[]): Promise<this> {
    this.paneId = (await this.session.action("plugin", "--cwd", this.folder, ...args, this.url)).trim();
    return this;
  }

  /** Sends a command and does not wait, for one that ends the plugin. */
  post(name: string, payload?: unknown): number {
    const draft = this.session.home.write(join(this.folder, "draft"), JSON.stringify({ name, payload }));
    renameSync(draft, join(this.folder, `ask-${this.#asked}`));
    return this.#asked++;
  }

  attempt(name: string, payload?: unknown): Promise<{ value?: unknown; refusal?: string }> {
    const answer = join(this.folder, `answer-${this.post(name, payload)}`);
    return eventually(() => JSON.parse(this.session.home.read(answer)));
  }

  async send(name: string, payload?: unknown): Promise<unknown> {
    const { value, refusal } = await this.attempt(name, payload);
    if (refusal !== undefined) throw new Error(refusal);
    return value;
  }

  events(type: string): Record<string, unknown>[] {
    const path = join(this.folder, "events");
    const lines = existsSync(path) ? this.session.home.read(path).split("\n").slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).flatMap((event) => (event.type === type ? [event.data] : []));
  }

  /** The nth event of a type, once it has come. */
  event(type: string, index = 0): Promise<Record<string, unknown>> {
    return eventually(() => this.events(type)[index] ?? false);
  }
}
