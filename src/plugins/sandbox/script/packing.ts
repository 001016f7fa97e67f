// Values cross to and from a script as JSON, with their byte arrays beside it. Both functions also run inside QuickJS,
// where they get as source text, so they can use nothing from outside their own braces.

export type Packed = [json: string, ...arrays: Uint8Array[]];

export function pack(value: unknown): Packed {
  const arrays: Uint8Array[] = [];
  const json = JSON.stringify(value, (_, each) => {
    if (!(each instanceof Uint8Array)) return each;
    arrays.push(each);
    return { "\0bytes": true };
  });
  return [json, ...arrays];
}

export function unpack(...[json, ...arrays]: Packed): unknown {
  if (arrays.length === 0) return JSON.parse(json);
  return JSON.parse(json, (_, each) => (each?.["\0bytes"] === true ? arrays.shift() : each));
}
