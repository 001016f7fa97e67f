import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { resolve } from "node:path";
import { configContext } from "../actions/bindings/index.ts";
import { invalid, messageOf } from "../base/errors.ts";
import { combine } from "../config/combine.ts";
import type { Config } from "../config/config.ts";
import { loadSaved } from "../config/load.ts";
import type { WebStartRequest } from "../directory/web-server.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import { homeFolder } from "../storage/paths.ts";
import { isLoopback, plainAddress } from "./addresses.ts";

export interface Tls {
  cert: string;
  key: string;
  certificate: X509Certificate;
}

/** What holds for as long as a web server runs. */
export interface WebSettings {
  place: ConfigPlace | undefined;
  ip: string;
  port: number;
  tls: Tls | undefined;
  /** `base_url`, as "/some/path" or empty. */
  prefix: string;
  hosts: readonly string[];
  origins: readonly string[];
  proxies: readonly string[];
}

export function readConfig(place: ConfigPlace | undefined): Config {
  return combine([loadSaved(place ?? {}, configContext(homeFolder()), { default_layout: "default" }).layer]);
}

function readPem<Parsed>(what: string, path: string, parse: (text: string) => Parsed): [string, Parsed] {
  try {
    const text = readFileSync(resolve(homeFolder(), path), "utf8");
    return [text, parse(text)];
  } catch (error) {
    throw invalid(`Cannot read the ${what} ${path}: ${messageOf(error)}`, "It must be a PEM file, with no passphrase.");
  }
}

function readTls(certPath: string | undefined, keyPath: string | undefined): Tls | undefined {
  if (certPath === undefined && keyPath === undefined) return undefined;
  if (certPath === undefined || keyPath === undefined)
    throw invalid(
      "HTTPS needs both a certificate and its key.",
      "Give --cert and --key, or web_server_cert and web_server_key.",
    );
  const [cert, certificate] = readPem("certificate", certPath, (text) => new X509Certificate(text));
  const [key, privateKey] = readPem("key", keyPath, createPrivateKey);
  if (!certificate.checkPrivateKey(privateKey))
    throw invalid(`${keyPath} is not the key of the certificate ${certPath}.`);
  return { cert, key, certificate };
}

function prefixOf(config: Config): string {
  const { baseUrl = "" } = config.webClient;
  const segments = baseUrl.split("/").filter((segment) => segment !== "");
  if (segments.every((segment) => /^(?!\.+$)[\w.~@+-]+$/.test(segment)))
    return segments.map((each) => `/${each}`).join("");
  throw invalid(`base_url takes a path such as "/girih", not ${JSON.stringify(baseUrl)}.`);
}

function readHost(host: string): string {
  const url = URL.parse(`http://${isIP(host) === 6 ? `[${host}]` : host}`);
  if (url?.pathname === "/" && !host.includes("*")) return url.hostname;
  throw invalid(`web_server_hosts takes names such as "example.com", not ${JSON.stringify(host)}.`);
}

function readOrigin(origin: string): string {
  const url = URL.parse(origin);
  if (url && /^https?:$/.test(url.protocol) && !origin.includes("*")) return url.origin;
  throw invalid(`web_server_origins takes origins such as "https://example.com", not ${JSON.stringify(origin)}.`);
}

function readProxy(address: string): string {
  if (isIP(address)) return plainAddress(address);
  throw invalid(`web_server_proxies takes IP addresses, not ${JSON.stringify(address)}.`);
}

/** Throws unless it is safe to listen with them. */
export function settingsFor(request: WebStartRequest, config: Config): WebSettings {
  const { options } = config;
  const ip = plainAddress(request.ip ?? options.web_server_ip);
  const tls = readTls(request.cert ?? options.web_server_cert, request.key ?? options.web_server_key);
  if (!tls && (!isLoopback(ip) || (request.enforceHttps ?? options.enforce_https_for_localhost))) {
    const why = isLoopback(ip) ? "enforce_https_for_localhost is set" : "it is not a loopback address";
    throw invalid(`Cannot listen on ${ip} without a certificate, since ${why}.`, "Give one with --cert and --key.");
  }
  return {
    place: request.place,
    ip,
    port: request.port ?? options.web_server_port,
    tls,
    prefix: prefixOf(config),
    hosts: options.web_server_hosts.map(readHost),
    origins: options.web_server_origins.map(readOrigin),
    proxies: options.web_server_proxies.map(readProxy),
  };
}
