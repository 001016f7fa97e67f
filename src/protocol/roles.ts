/** The variable that tells a keeper to start a new session's server. */
export const FIRST_KEEPER = "GIRIH_FIRST_KEEPER";

/** Where that server finds its link to the keeper. Its standard input carries the `StartRequest`. */
export const FIRST_LINK_FD = 3;
