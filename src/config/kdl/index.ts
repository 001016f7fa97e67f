export { kdlError } from "./errors.ts";
export { readKdlFile, readKdlText } from "./file.ts";
export * from "./nodes.ts";
export { parseKdl } from "./parse.ts";
export { readExecGrant, readPluginConfiguration, readPluginUrl } from "./plugins.ts";
export { quoteKdl } from "./strings.ts";
