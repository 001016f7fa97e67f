let segmenter: Intl.Segmenter | undefined;

/** The characters of a text as a reader counts them, each with its offset. */
export function graphemes(text: string): Intl.SegmentData[] {
  segmenter ??= new Intl.Segmenter("en", { granularity: "grapheme" });
  return [...segmenter.segment(text)];
}
