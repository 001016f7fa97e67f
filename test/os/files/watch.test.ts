import { expect, mock, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { watchPaths } from "../../../src/os/files/watch.ts";
import { createHome, eventually } from "../../support/index.ts";

/** Starts to watch a path, with `meanwhile` happening after the folders are chosen and before the first is watched. */
function watchRacing(path: string, meanwhile: () => void) {
  const { watch } = fs;
  using _spy = spyOn(fs, "watch").mockImplementationOnce((...given) => {
    meanwhile();
    return watch(...given);
  });
  const changed = mock();
  return { changed, [Symbol.dispose]: watchPaths([path], changed) };
}

test("a folder on the way that is made just before the watch starts is a change", async () => {
  await using home = createHome();
  using watching = watchRacing(`${home.path}/new/file`, () => home.write("new/file", ""));
  await eventually(() => expect(watching.changed).toHaveBeenCalled());
});

test("so is one that is removed then", async () => {
  await using home = createHome();
  const folder = home.mkdir("old");
  using watching = watchRacing(`${folder}/file`, () => fs.rmdirSync(folder));
  await eventually(() => expect(watching.changed).toHaveBeenCalled());
});

test("so is a link that is made then", async () => {
  await using home = createHome();
  const [link, target] = [`${home.path}/link`, home.write("far/file", "")];
  using watching = watchRacing(link, () => fs.symlinkSync(target, link));
  await eventually(() => expect(watching.changed).toHaveBeenCalled());
});

test("nothing is reported when nothing has happened, or once the watch is stopped", async () => {
  await using home = createHome();
  using calm = watchRacing(`${home.path}/absent/file`, () => {});
  const stopped = watchRacing(`${home.path}/new/file`, () => home.mkdir("new"));
  stopped[Symbol.dispose]();
  await new Promise(setImmediate);
  expect([calm.changed.mock.calls, stopped.changed.mock.calls]).toEqual([[], []]);
});
