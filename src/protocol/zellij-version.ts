/** The release of Zellij that girih stands in for: to its plugins, and when it is called by that name. */
export const ZELLIJ_VERSION = "0.45.0";
