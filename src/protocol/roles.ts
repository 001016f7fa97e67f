/** The variable that tells a keeper to start a new server, and that server its name. */
export const NEW_SERVER = "GIRIH_NEW_SERVER";

/** Where that server finds its link to the keeper. */
export const FIRST_LINK_FD = 3;
