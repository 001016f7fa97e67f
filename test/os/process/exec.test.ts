import { expect, test } from "bun:test";

/** Opens two files, keeps one, and prints which a shell then has. If `file` cannot be run, /bin/sh is, with none kept. */
function inheritedBy(file: string): string {
  const script = `
    import { openSync } from "node:fs";
    import { adopt } from "${import.meta.dir}/../../../src/os/ipc/descriptor.ts";
    import { replaceProcess } from "${import.meta.dir}/../../../src/os/process/exec.ts";
    const [kept, other] = [0, 1].map(() => adopt(openSync("/dev/null", "r")));
    const argv = ["sh", "-c", \`[ -e /dev/fd/\${kept} ] && echo kept; [ -e /dev/fd/\${other} ] && echo other; echo end\`];
    try {
      replaceProcess("${file}", argv, {}, other, [kept]);
    } catch (error) {
      console.log(error.message);
      replaceProcess("/bin/sh", argv, {}, other, []);
    }`;
  return Bun.spawnSync([process.execPath, "-e", script]).stdout.toString();
}

test("the new program has the kept descriptors under their numbers, and no others", () => {
  expect(inheritedBy("/bin/sh")).toBe("kept\nend\n");
});

test("after a failure the kept descriptors are private again", () => {
  expect(inheritedBy("/no/such/program")).toBe("No such file or directory\nend\n");
});
