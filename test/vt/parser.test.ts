import { expect, test } from "bun:test";
import fc from "fast-check";
import { MAX_PARAMETER_VALUE, MAX_PARAMETERS } from "../../src/vt/limits.ts";
import { Parser } from "../../src/vt/parser/parser.ts";

test("numbers of any length are read the same wherever the stream is cut", () => {
  const numbers = fc.array(fc.stringMatching(/^\d{0,7}$/), {
    minLength: 1,
    maxLength: MAX_PARAMETERS + 2,
    size: "max",
  });
  fc.assert(
    fc.property(numbers, fc.nat(), (written, cut) => {
      const read = [];
      const parser = new Parser({ controlSequence: (parameters) => read.push([...parameters.list()]) });
      const bytes = Buffer.from(`\x1b[${written.join(";")}m`.repeat(2));

      parser.parse(bytes, parser.parse(bytes, 0, cut % bytes.length), bytes.length);

      const values = written.map((digits) => Math.min(Number(digits), MAX_PARAMETER_VALUE));
      expect(read).toEqual(written.length > MAX_PARAMETERS ? [] : [values, values]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
