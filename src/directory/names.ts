import { socketNames } from "../storage/paths.ts";
import { savedNames } from "../storage/saves.ts";

const ADJECTIVES =
  "amber azure bold brave bright calm clever cobalt coral crisp dapper eager even fleet gentle gilded glad golden " +
  "hardy ivory jade keen kind lively lucid mellow merry nimble noble olive patient plucky polished proud quick quiet " +
  "rosy ruby saffron sage serene silver sleek steady sunny swift tidy vivid warm witty";
const NOUNS =
  "almond arch atlas badger beacon bowtie cedar comet compass cypress decagon dome falcon fig finch fountain garden " +
  "gazelle harbor heron hexagon ibis jasmine kite lantern lattice lemon lotus lute maple meadow mosaic oasis orchard " +
  "otter pentagon poppy quince rhombus river rosette sparrow spiral star tile tulip vault walnut willow zephyr";

function pick(words: string): string {
  const list = words.split(" ");
  return list[Math.floor(Math.random() * list.length)]!;
}

/** An `adjective-noun` that no session has, running or saved. */
export function freshName(): string {
  const taken = [...socketNames(), ...savedNames()];
  const PLAIN_TRIES = 100;
  for (let tries = 0; ; tries++) {
    const name = `${pick(ADJECTIVES)}-${pick(NOUNS)}${tries < PLAIN_TRIES ? "" : `-${tries}`}`;
    if (!taken.includes(name)) return name;
  }
}
