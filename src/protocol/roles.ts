/** The environment variable that tells a keeper to start a new server. Its value is the server's name. */
export const NEW_SERVER = "GIRIH_NEW_SERVER";

/** The descriptor on which a new server inherits its link to the keeper. */
export const FIRST_LINK_FD = 3;

/** What that server prints when it has its name. */
export const SERVER_LISTENS = "listening";
