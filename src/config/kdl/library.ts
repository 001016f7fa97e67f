export { getLocation, InvalidKdlError } from "@bgotink/kdl";
export { parse } from "@bgotink/kdl/v1-compat";
