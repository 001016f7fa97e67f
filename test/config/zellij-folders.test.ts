import { expect, test } from "bun:test";
import { zellijFolders } from "../../src/config/zellij-folders.ts";
import { hiddenPaths } from "../../src/plugins/host/hidden-paths.ts";
import { cacheHome, configHome, dataHome, homeFolder, stateFolder } from "../../src/storage/paths.ts";

const library = `${homeFolder()}/Library`;

test("Zellij's folders are the XDG ones on Linux", () => {
  expect(zellijFolders("linux")).toEqual({
    config: `${configHome()}/zellij`,
    data: `${dataHome()}/zellij`,
    cache: `${cacheHome()}/zellij`,
  });
});

test("Zellij's folders are in the Library on macOS", () => {
  expect(zellijFolders("darwin")).toEqual({
    config: `${library}/Application Support/org.Zellij-Contributors.Zellij`,
    data: `${library}/Application Support/org.Zellij-Contributors.Zellij`,
    cache: `${library}/Caches/org.Zellij-Contributors.Zellij`,
  });
});

test("on macOS a plugin reaches neither those folders nor girih's, by any of the system's other names for them", () => {
  const aliases = [`/System/Volumes/Data${stateFolder()}`, "/.vol", "/.nofollow", "/dev/fd"];
  expect(hiddenPaths([], "darwin")).toContainValues([...Object.values(zellijFolders("darwin")), ...aliases]);
});
