/** Takes text a piece at a time. It returns a promise if the next piece has to wait. */
export type TextSink = (piece: string) => void | Promise<void>;

/** A text that is too long to hold whole. Each call gives all of it to a sink. */
export type TextFeed = (sink: TextSink) => void | Promise<void>;
