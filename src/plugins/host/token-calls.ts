// How plugins use the web server's login tokens, which are kept in a file.

import { dataHome } from "../../storage/paths.ts";
import type { PluginContext } from "../api/define.ts";

type Tokens = typeof import("../../storage/tokens.ts");
type TokenCall = "createToken" | "listTokens" | "renameToken" | "revokeToken" | "revokeAllTokens";

/** Runs in a file worker. The module is loaded when first needed, since it brings the runtime's cryptography with it. */
export async function callTokens(name: TokenCall, args: unknown[]): Promise<unknown> {
  return Reflect.apply((await import("../../storage/tokens.ts"))[name], undefined, args);
}

export function tokens<Name extends TokenCall>(
  { services }: PluginContext,
  name: Name,
  ...args: Parameters<Tokens[Name]>
): Promise<Awaited<ReturnType<Tokens[Name]>>> {
  return services.files.run(dataHome(), callTokens, name, args) as Promise<Awaited<ReturnType<Tokens[Name]>>>;
}
