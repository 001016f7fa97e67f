import { expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { createHome, type Home } from "../support/index.ts";
import { copyProject, shareDependencies } from "./package-copy.ts";

// Stands in for girih, and reports how it was started. A process inherits its count of its children's
// page faults across exec, so a count of 0 shows that the launcher forked nothing.
const reporter = (label) => `
  import { readFileSync } from "node:fs";
  import { version } from "../package.json";
  if (process.argv[2] === "throw") await import("./cli/fault.ts").then(({ failDeepInside }) => failDeepInside());
  const forked = process.platform === "linux" && readFileSync("/proc/self/stat", "utf8").split(" ")[10] !== "0";
  const { argv, env, execPath } = process;
  const input = await Bun.stdin.text();
  console.log(JSON.stringify({ label: "${label}", version, forked, args: argv.slice(2), env, execPath, input, cwd: process.cwd() }));
`;

function createPackage(home: Home, folder = "package") {
  const root = copyProject(home, folder, ["bin", "scripts", "package.json", "tsconfig.json"]);
  shareDependencies(root);
  for (const part of ["client", "page"]) home.write(join(root, `scripts/compile-${part}.ts`), "");
  home.write(join(root, "src/plugins/sandbox/thread-main.ts"), "");
  home.write(join(root, "src/main.ts"), reporter("first"));
  home.write(join(root, "src/cli/fault.ts"), `export function failDeepInside() {\n  throw new Error("fault");\n}`);
  return { root, program: join(root, "bin/girih"), executable: join(root, "dist/girih") };
}

async function launch(home: Home, program, args = ["action"], options = {}) {
  const { status, stdout, stderr } = await home.run(args, { program, ...options });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return JSON.parse(stdout);
}

function link(home: Home, path, target) {
  home.mkdir(dirname(path));
  symlinkSync(target, join(home.path, path));
  return join(home.path, path);
}

/** Permissions do not stop root, but a file where a folder should be stops everyone. */
function makeReadOnly(home: Home, root) {
  if (process.getuid() === 0) home.write(join(root, "dist"), "");
  chmodSync(root, 0o555);
  return { [Symbol.dispose]: () => chmodSync(root, 0o755) };
}

function setVersion(home: Home, root, version) {
  const manifest = join(root, "package.json");
  home.write(manifest, JSON.stringify({ ...JSON.parse(home.read(manifest)), version }, null, 2));
  return manifest;
}

function replaceSource(home: Home, root, label) {
  rmSync(join(root, "src/main.ts"));
  home.write(join(root, "src/main.ts"), reporter(label));
}

test("the first call compiles and later calls fork nothing, in a path with spaces", async () => {
  await using home = createHome();
  const { program, executable } = createPackage(home, "my programs/girih [new]");
  const args = ["two words", "", "*", "--version"];
  const expected = { args, input: "typed", cwd: home.path, execPath: executable };

  expect(await launch(home, program, args, { stdin: "typed" })).toMatchObject(expected);
  expect(await launch(home, program, args, { stdin: "typed" })).toMatchObject({ ...expected, forked: false });
  expect(readdirSync(dirname(executable))).toEqual(["girih"]);
});

test("the launcher adds none of its variables to the environment", async () => {
  await using home = createHome();
  const { program } = createPackage(home);

  const { env } = await launch(home, program, ["action"], {
    env: { GIRIH_CALLED_AS: "inherited", GIRIH_LOOK: undefined, folder: "mine" },
  });

  expect(Object.keys(env).filter((name) => /girih/i.test(name))).toEqual([]);
  expect(env.folder).toBe("mine");
});

test("only a command that may start a session pays for a record of the environment", async () => {
  await using home = createHome();
  const { program } = createPackage(home);
  const records = async (...args: string[]) => "GIRIH_START_1" in (await launch(home, program, args)).env;

  for (const args of [[], ["attach"], ["-s", "action"], ["--layout", "run"], ["setup", "--clean"]])
    expect(await records(...args)).toBe(true);
  for (const args of [["ls"], ["-s", "attach", "action"], ["--session=a", "run"], ["--version"], ["setup", "--check"]])
    expect(await records(...args)).toBe(false);
});

test("npm's links are followed without a fork, and a link's name is kept", async () => {
  await using home = createHome();
  const { program } = createPackage(home, "lib/node_modules/girih");
  await launch(home, program);

  const global = await launch(home, link(home, "bin/girih", "../lib/node_modules/girih/bin/girih"));
  const local = await launch(home, link(home, "lib/node_modules/.bin/girih", "../girih/bin/girih"));
  const renamed = await launch(home, link(home, "bin/zellij", "girih"));

  expect([global.forked, local.forked, renamed.forked]).toEqual([false, false, false]);
  expect(global.env.GIRIH_CALLED_AS).toBeUndefined();
  expect(renamed.env.GIRIH_CALLED_AS).toBe("zellij");
});

test("any other chain of links is followed, and without a fork once it is known", async () => {
  await using home = createHome();
  const { program, executable } = createPackage(home);
  link(home, "far away/middle", program);
  const start = link(home, "near/by/zellij", "../../far away/middle");

  expect(await launch(home, start)).toMatchObject({ execPath: executable, env: { GIRIH_CALLED_AS: "zellij" } });
  await launch(home, start);
  expect(await launch(home, start)).toMatchObject({ execPath: executable, forked: false });
});

test("several first calls at once share one compile, though an earlier one was killed", async () => {
  await using home = createHome();
  const { root, program, executable } = createPackage(home);
  const counter = `require("node:fs").appendFileSync(${JSON.stringify(home.write("compiles", ""))}, "+");`;
  home.write(join(root, "scripts/compile-page.ts"), counter);
  link(home, "package/dist/girih.compiling", String(Bun.spawnSync(["true"]).pid));

  await launch(home, program);
  replaceSource(home, root, "second");
  const reports = await Promise.all([1, 2, 3].map(() => launch(home, program)));

  expect(reports.map(({ label }) => label)).toEqual(["second", "second", "second"]);
  expect(home.read("compiles")).toBe("++");
  expect(readdirSync(dirname(executable))).toEqual(["girih"]);
});

test("a compile does not wait for a killed one whose process id it has been given", async () => {
  await using home = createHome();
  const { root, executable } = createPackage(home);
  home.mkdir(dirname(executable));
  const script = 'ln -s $$ "$1.compiling" && exec "$2" "$3" --quick "$1"';
  const words = ["-c", script, "sh", executable, process.execPath, join(root, "scripts/compile.ts")];

  expect(await home.run(words, { program: "/bin/sh" })).toMatchObject({ status: 0 });
  expect(readdirSync(dirname(executable))).toEqual(["girih"]);
});

test("an upgrade in place is compiled before it runs", async () => {
  await using home = createHome();
  const { root, program } = createPackage(home);
  await launch(home, program);

  setVersion(home, root, "9.0.0");
  expect(await launch(home, program)).toMatchObject({ version: "9.0.0" });
  replaceSource(home, root, "second");
  expect(await launch(home, program)).toMatchObject({ label: "second" });
});

test("an executable that has lost its mode is compiled again", async () => {
  await using home = createHome();
  const { program, executable } = createPackage(home);
  await launch(home, program);

  chmodSync(executable, 0o644);

  expect(await launch(home, program)).toMatchObject({ execPath: executable });
});

test("source dated in the future is compiled only once", async () => {
  await using home = createHome();
  const { root, program } = createPackage(home);
  const tomorrow = new Date(Date.now() + 86_400_000);
  utimesSync(join(root, "package.json"), tomorrow, tomorrow);

  await launch(home, program);

  expect(await launch(home, program)).toMatchObject({ forked: false });
});

test("a read-only package is compiled into the cache, and again for new source or a new version", async () => {
  await using home = createHome();
  const { root, program } = createPackage(home);
  using _ = makeReadOnly(home, root);

  const { execPath } = await launch(home, program);
  expect(execPath).toStartWith(`${home.env.XDG_CACHE_HOME}/girih/`);
  expect(await launch(home, program)).toMatchObject({ execPath, forked: false });

  replaceSource(home, root, "second");
  expect(await launch(home, program)).toMatchObject({ label: "second" });

  // Package managers often keep the old dates of the files that they unpack.
  utimesSync(setVersion(home, root, "9.0.0"), 1, 1);
  expect(await launch(home, program)).toMatchObject({ version: "9.0.0" });
  expect(existsSync(execPath)).toBe(false);
});

test("with nowhere to write, the launcher says so", async () => {
  await using home = createHome();
  const { root, program } = createPackage(home);
  using _ = makeReadOnly(home, root);

  const result = await home.run([], { program, env: { XDG_CACHE_HOME: home.write("a-file", "") } });

  expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("Set XDG_CACHE_HOME") });
});

test("a failed compile says why, and leaves the last executable as it was", async () => {
  await using home = createHome();
  const { root, program, executable } = createPackage(home);
  await launch(home, program);
  const before = statSync(executable).ino;
  rmSync(join(root, "src/cli/fault.ts"));

  const { status, stderr } = await home.run([], { program });

  expect(status).toBe(1);
  expect(stderr).toMatch(/fault\.ts.*girih: could not compile itself/s);
  expect(stderr).toEndWith(`The last build still reaches your sessions: ${executable}\n`);
  expect(statSync(executable).ino).toBe(before);
  expect(readdirSync(dirname(executable))).toEqual(["girih"]);
});

test.each([
  "package/node_modules/bun/bin/bun.exe",
  "package/node_modules/@oven/bun-linux-x64-musl/bin/bun",
  "package/node_modules/bun/node_modules/@oven/bun-darwin-aarch64/bin/bun",
  "node_modules/@oven/bun-linux-x64/bin/bun",
])("Bun is found at %s, past binaries that do not run", async (path) => {
  await using home = createHome();
  const root = copyProject(home, "package", ["scripts"]);
  const modules = path.slice(0, path.indexOf("node_modules")).concat("node_modules");
  home.write(`${modules}/bun/bin/bun.exe`, "#!/bin/sh\nexit 1");
  home.write(`${modules}/@oven/bun-android/bin/bun`, "#!/no/such/loader");
  home.write(path, "#!/bin/sh\necho found");

  expect(await home.run([], { program: join(root, "scripts/bun.sh") })).toMatchObject({ stdout: "found\n" });
});

test("without Bun, the launcher says how to get it", async () => {
  await using home = createHome();
  const { root, program } = createPackage(home);
  rmSync(join(root, "node_modules"));

  expect(await home.run([], { program })).toMatchObject({ status: 1, stderr: expect.stringContaining("npm ci") });
});

test("neither compiling nor running reads .env or bunfig.toml from the current folder", async () => {
  await using home = createHome();
  const { program } = createPackage(home);
  home.write("work/.env", "FROM_DOTENV=yes");
  home.write("work/bunfig.toml", `preload = ["./preload.js"]`);
  home.write("work/preload.js", `require("node:fs").writeFileSync(${JSON.stringify(join(home.path, "ran"))}, "");`);

  const { env } = await launch(home, program, [], { cwd: "work" });

  expect(env.FROM_DOTENV).toBeUndefined();
  expect(existsSync(join(home.path, "ran"))).toBe(false);
});

test.each([[[]], [["--quick"]]])(
  "a build with %j can go elsewhere, and its stack traces name function, file and line",
  async (flags) => {
    await using home = createHome();
    const { root, executable } = createPackage(home);

    await home.run([join(root, "scripts/compile.ts"), ...flags, "private/mine"], { program: process.execPath });
    const { stderr } = await home.run(["throw"], { program: join(home.path, "private/mine") });

    expect(stderr).toMatch(/at failDeepInside \((\.\/)?src\/cli\/fault\.ts:2:/);
    expect(existsSync(executable)).toBe(false);
  },
);

test("npm start compiles, and starts girih without what npm adds to the environment", async () => {
  await using home = createHome();
  const { root } = createPackage(home);
  const npmArgs = ["--silent", "--no-update-notifier", "--prefix", root, "start", "--", "two words"];

  const { args, env, cwd } = await launch(home, "npm", npmArgs);

  expect({ args, cwd, path: env.PATH }).toEqual({ args: ["two words"], cwd: home.path, path: home.env.PATH });
  expect(Object.keys(env).filter((name) => name.startsWith("npm_"))).toEqual([]);
});
