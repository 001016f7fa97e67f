import { expect, test } from "bun:test";
import { createHome, eventually, type Home, needs, type Session, startHeadless } from "../support/index.ts";

const theme = (name: string): string =>
  `themes { ${name} { ${"fg bg red green blue yellow magenta orange cyan black white".replace(/\w+/g, "$& 1;")} }; }`;

/** `put WORD FILE` writes a config that gives new panes that word. */
const PUT = `put() { mkdir -p "$(dirname "$2")"; echo "env { WORD \\"$1\\"; }" > "$2"; }`;

async function shell(home: Home, script: string): Promise<void> {
  expect(await home.run(["-ec", `${PUT}\n${script}`], { program: "/bin/sh" })).toMatchObject({ status: 0 });
}

async function expectWord(mux: Session, word: string): Promise<void> {
  await eventually(async () => {
    await mux.run(["run", "--blocking", "--close-on-exit", "--", "sh", "-c", 'echo "$WORD" > "$HOME/word"']);
    expect(mux.home.read("word")).toBe(`${word}\n`);
  });
}

/** Each step leaves a config with the word that goes with it. The first is taken before the session starts. */
async function follow(first: [word: string, script: string], ...later: [word: string, script: string][]) {
  await using home = createHome();
  await shell(home, first[1]);
  await using mux = await startHeadless({ env: { XDG_CONFIG_HOME: `${home.path}/.config` } });
  await expectWord(mux, first[0]);
  for (const [word, script] of later) {
    await shell(home, script);
    await expectWord(mux, word);
  }
}

test("only a config file in girih's folder turns Zellij's off, and only while it is there", () =>
  follow(
    ["zellij", "put zellij .config/zellij/config.kdl; mkdir -p .config/girih/layouts"],
    ["girih", "put girih .config/girih/config.kdl"],
    ["zellij", "rm .config/girih/config.kdl"],
  ));

test("a config is found that appears after the start, in either place", () =>
  follow(["", "true"], ["a", "put a .config/zellij/config.kdl"], ["b", "put b .config/girih/config.kdl"]));

test("a file that is renamed over, and a folder that is made again or moved aside, are followed", () =>
  follow(
    ["a", "put a .config/girih/config.kdl"],
    ["b", "put b new; mv new .config/girih/config.kdl"],
    ["c", "rm -r .config; put c .config/girih/config.kdl"],
    ["d", "put d next/girih/config.kdl; mv .config old; mv next .config"],
    ["e", "put e .config/girih/config.kdl"],
  ));

test("a chain of links is followed when any of them is swapped, as Nix does", () =>
  follow(
    [
      "a",
      `for n in a b c d; do put $n store/$n.kdl; mkdir store/$n-files; ln -s ../$n.kdl store/$n-files/config.kdl; done
       chmod 444 store/*.kdl; mkdir -p .config/girih; ln -s store/a-files generation; ln -s generation profile
       ln -s "$HOME/profile/config.kdl" .config/girih/config.kdl`,
    ],
    ["b", "ln -sfn store/b-files generation"],
    ["c", "ln -sfn store/c-files profile"],
    ["d", "ln -sfn ../d.kdl store/c-files/config.kdl"],
    ["a", 'ln -sfn "$HOME/store/a.kdl" .config/girih/config.kdl'],
  ));

test("a link is followed once it leads somewhere, and when the repository behind it is replaced", () =>
  follow(
    ["zellij", "put zellij .config/zellij/config.kdl; ln -s ../dotfiles/deep/girih .config/girih"],
    ["a", "put a dotfiles/deep/girih/config.kdl"],
    ["b", "put b clone/deep/girih/config.kdl; mv dotfiles old; mv clone dotfiles"],
  ));

test.if(needs("stow"))("GNU stow's links to a folder and to a file are followed through a restow", () =>
  follow(
    ["a", "put a dots/one/.config/girih/config.kdl; put c dots/two/.config/girih/config.kdl; stow -d dots one"],
    ["b", "stow -d dots -R --no-folding one; put b dots/one/.config/girih/config.kdl"],
    ["c", "stow -d dots -D one; stow -d dots two"],
  ),
);

test("a link that comes to lead nowhere leaves the config as it was, and is named", async () => {
  await using home = createHome();
  await shell(home, "put a real.kdl; mkdir -p .config/girih; ln -s ../../real.kdl .config/girih/config.kdl");
  await using mux = await startHeadless({ env: { XDG_CONFIG_HOME: `${home.path}/.config` } });
  const screen = await mux.attach({ columns: 160 });
  await shell(home, "rm real.kdl");
  await screen.waitFor("is a link to ../../real.kdl, which leads to nothing");
  await expectWord(mux, "a");
  expect((await home.run(["setup", "--check"])).stderr).toContain("leads to nothing");
});

test("until girih has a config file, layouts and themes are found in both folders, and its own come first", async () => {
  const layout = (name: string): string => `layout { tab name="${name}"; }`;
  const files = {
    ".config/zellij/config.kdl": 'theme_dark "ours"\ntheme_light "theirs"',
    ".config/zellij/themes/t.kdl": theme("theirs"),
    ".config/girih/themes/t.kdl": theme("ours"),
    ".config/zellij/layouts/old.kdl": layout("old"),
    ".config/zellij/layouts/both.kdl": layout("theirs"),
    ".config/girih/layouts/both.kdl": layout("ours"),
  };
  await using mux = await startHeadless({ files });
  for (const name of ["old", "both"]) await mux.action("new-tab", "--layout", name);
  expect((await mux.tabs()).slice(1).map(({ name }) => name)).toEqual(["old", "ours"]);
  expect((await mux.home.run(["setup", "--check"])).stdout).toContain("No errors or warnings.");
  mux.home.write(".config/girih/config.kdl", "");
  await eventually(async () => expect((await mux.run(["action", "new-tab", "--layout", "old"])).status).toBe(2));
});
