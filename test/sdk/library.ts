import { join } from "node:path";
import { type Home, PROJECT_ROOT } from "../support/index.ts";

/** Emits the library as a package in the home, where `girih/client` then resolves. Returns the library's folder. */
export async function installLibrary(home: Home) {
  home.write("node_modules/girih/package.json", await Bun.file(join(PROJECT_ROOT, "package.json")).text());
  const folder = home.mkdir("node_modules/girih/dist/client");
  const script = join(PROJECT_ROOT, "scripts/compile-client.ts");
  const { status, stderr } = await home.run([script, folder], { program: process.execPath });
  if (status !== 0) throw new Error(stderr);
  return folder;
}
