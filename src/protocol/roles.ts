/** The variable that gives a new server its name. */
export const NEW_SERVER = "GIRIH_NEW_SERVER";

/** Where that server finds its link to the keeper. */
export const FIRST_LINK_FD = 3;

/** What that server prints when it has its name. */
export const SERVER_LISTENS = "listening";

/** The variable that gives a server's first keeper the pid of that server, which is its child. */
export const CHILD_SERVER = "GIRIH_CHILD_SERVER";
