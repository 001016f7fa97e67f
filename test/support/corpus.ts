import { join } from "node:path";

const CORPUS = process.env.GIRIH_TEST_CORPUS ?? join(import.meta.dir, "../../../shared/corpus");

/** A path in the outside test data, which is read in place. Guard its use with `needsCorpus()`. */
export function corpusPath(...parts: string[]): string {
  return join(CORPUS, ...parts);
}
