import { mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";

const POLL_MS = 100;
/** The longest wait for the lock. A dead holder's pid may have been reused, so the lock can look held for ever. */
const TIMEOUT_MS = 180_000;

function isHeld(lock: string): boolean {
  try {
    const holder = Number(readlinkSync(lock));
    // Each run of a container gives out the same ids, so a holder that was killed may have had ours.
    return holder !== process.pid && process.kill(holder, 0);
  } catch {
    return false;
  }
}

/**
 * Waits until nobody else is compiling `outfile`, or fifty scripts that call girih after an upgrade would start fifty
 * compilers. It only saves work: builds that do overlap are safe.
 */
export async function takeTurn(outfile: string): Promise<void> {
  const lock = `${outfile}.compiling`;
  const deadline = Date.now() + TIMEOUT_MS;
  mkdirSync(dirname(outfile), { recursive: true });
  for (;;) {
    try {
      symlinkSync(String(process.pid), lock);
      process.on("exit", () => rmSync(lock, { force: true }));
      return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST" || Date.now() > deadline) return;
    }
    if (isHeld(lock)) await Bun.sleep(POLL_MS);
    else rmSync(lock, { force: true });
  }
}
