/** JavaScript for the bundled plugins: `report` runs `girih agent hook`, in order, and the agent never waits for it. */
export const HOOK_RUNNER = `import { execFile } from "node:child_process";

let queue = Promise.resolve();

function report(state, event) {
  if (!process.env.GIRIH) return;
  const run = (done) => {
    const child = execFile("girih", ["agent", "hook", ...(state ? [state] : [])], { timeout: 5000 }, done);
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  };
  queue = queue.then(() => new Promise(run)).catch(() => {});
}
`;
