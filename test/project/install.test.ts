import { describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import manifest from "../../package.json";
import lock from "../../package-lock.json";
import { createHome, type Home, PROJECT_ROOT } from "../support/index.ts";
import { inCi } from "../support/needs.ts";
import { copyProject, PACKAGE_SOURCES } from "./package-copy.ts";

const INSTALL_TIMEOUT_MS = 300_000;

test("the package has no script that npm would run while installing it", () => {
  const run = ["build", "prepare", "prepack", "preinstall", "install", "postinstall"];

  expect(run.filter((name) => name in manifest.scripts)).toEqual([]);
});

test("the lock file names no registry, and has the optional packages of every platform", () => {
  const packages = Object.values(lock.packages);
  const optional = packages.flatMap((entry) => Object.keys(entry.optionalDependencies ?? {}));

  expect(packages.filter((entry) => "resolved" in entry)).toEqual([]);
  expect(optional).toContain("@oven/bun-darwin-aarch64");
  expect(optional.filter((name) => !(`node_modules/${name}` in lock.packages))).toEqual([]);
});

const wanted = inCi || process.env.GIRIH_TEST_INSTALL === "1";
if (!wanted)
  console.warn("Skipping the installation tests, which need npm's registry. GIRIH_TEST_INSTALL=1 runs them.");

/** npm and git keep the user's own settings and cache, but not those that an enclosing `npm test` passes down. */
function run(cwd, program, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_config_(local_|global_)?prefix|GIT_)/.test(name)),
  );
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

function tarball(home: Home) {
  return join(home.path, run(PROJECT_ROOT, "npm", "pack", "--silent", "--pack-destination", home.path));
}

function gitUrl(home: Home) {
  const root = copyProject(home, "repository", [...PACKAGE_SOURCES, "package-lock.json", ".gitignore"]);
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  run(root, "git", "init");
  run(root, "git", "add", ".");
  run(root, "git", ...identity, "commit", "-m", "Release");
  return `git+file://${root}`;
}

describe.if(wanted)("npm install -g gives a working girih", () => {
  test.each([
    ["from a tarball", tarball, []],
    ["from a tarball, with --ignore-scripts", tarball, ["--ignore-scripts"]],
    ["from a git URL", gitUrl, []],
  ])(
    "%s",
    async (_, source, flags) => {
      await using home = createHome();
      const prefix = home.mkdir("global packages");

      run(home.path, "npm", "install", "-g", "--prefer-offline", "--prefix", prefix, ...flags, source(home));

      const result = await home.run(["--version"], { program: join(prefix, "bin/girih") });
      expect(result).toEqual({ status: 0, stdout: expect.stringContaining(manifest.version), stderr: "" });
      const script = `import { connect } from "girih/client"; console.log(typeof connect);`;
      expect(run(join(prefix, "lib"), "node", "--input-type=module", "--eval", script)).toBe("function");
    },
    INSTALL_TIMEOUT_MS,
  );
});
