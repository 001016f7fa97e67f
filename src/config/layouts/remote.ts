import { failed, messageOf, UserError } from "../../base/errors.ts";
import { proxyFor } from "../../base/proxy.ts";
import { mapTemplate } from "../../layout/template.ts";
import { currentVariables, type Environment, withVariables } from "../../os/process/variables.ts";
import { parseKdl } from "../kdl/index.ts";
import { MAX_KDL_BYTES, tooLarge } from "../kdl/parse.ts";
import { isPluginUrl } from "../kdl/plugins.ts";
import { HELD_SETTING, type Layout, type PaneSpec, type TabSpec } from "./layout.ts";
import { readLayout } from "./read.ts";

const DOWNLOAD_SECONDS = 15;

export function isRemoteLayout(name: string): boolean {
  return /^https?:\/\//i.test(name);
}

/** Downloads a layout. Its commands and plugins wait for Enter, and its config is left out, since `env` alone could run code. */
export async function fetchLayout(url: string, seconds = DOWNLOAD_SECONDS): Promise<Layout> {
  const variables = currentVariables();
  const document = parseKdl(await download(url, seconds, variables), url);
  const { config, ...layout } = withVariables(variables, () => readLayout({ document }));
  return { ...layout, tabs: layout.tabs.map(suspendTab), newTab: suspendTab(layout.newTab) };
}

async function download(url: string, seconds: number, variables: Environment): Promise<string> {
  const finished = new AbortController();
  const overdue = AbortSignal.timeout(seconds * 1000);
  try {
    const proxy = proxyFor(new URL(url), variables);
    const response = await fetch(url, { proxy, signal: AbortSignal.any([finished.signal, overdue]) });
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_KDL_BYTES) throw tooLarge(url);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  } catch (error) {
    if (error instanceof UserError) throw error;
    const reason = overdue.aborted ? `it took more than ${seconds} s` : messageOf(error).replace(/\.$/, "");
    throw failed(`Cannot download ${url}: ${reason}.`);
  } finally {
    finished.abort();
  }
}

function suspendTab(tab: TabSpec): TabSpec {
  return { ...tab, tiled: mapTemplate(tab.tiled, suspend), floating: tab.floating.map(suspend) };
}

function suspend<Pane extends PaneSpec>(pane: Pane): Pane {
  const { program } = pane;
  if (program.kind !== "plugin") return program.kind === "shell" ? pane : { ...pane, suspended: true };
  // A plugin can write in its folder unasked, and the settings of one that the user trusts may be commands.
  const isUsersOwn = !isPluginUrl(program.url) && Object.keys(program.configuration).length === 0;
  if (isUsersOwn || program.url.startsWith("zellij:")) return pane;
  return { ...pane, program: { ...program, configuration: { ...program.configuration, [HELD_SETTING]: "true" } } };
}
