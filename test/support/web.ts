import { expect } from "bun:test";
import { join } from "node:path";
import {
  type Admission,
  type ClientControl,
  COOKIE_NAME,
  type ListedSession,
  type ServerControl,
} from "../../src/protocol/web.ts";
import { eventually } from "./eventually.ts";
import type { Home, RunOptions } from "./home.ts";
import { HostTerminal } from "./host-terminal.ts";
import { keyBytes } from "./keys.ts";

export type TokenOptions = { readOnly?: boolean; name?: string };
export type ConnectOptions = TokenOptions & {
  cookie?: string;
  columns?: number;
  rows?: number;
  /** It gives an origin, and so is expected to describe its device. */
  isBrowser?: boolean;
};
export type WebOptions = RunOptions & {
  /** Further flags for `girih web`. */
  args?: string[];
  /** Any free one unless it is given. */
  port?: number;
  certificate?: Certificate;
};
export type Certificate = { cert: string; key: string };

export async function createWebToken(home: Home, { readOnly, name }: TokenOptions = {}): Promise<string> {
  const flag = readOnly ? "--create-read-only-token" : "--create-token";
  const result = await home.run(["web", flag, ...(name ? ["--token-name", name] : [])]);
  expect(result).toMatchObject({ status: 0, stderr: "" });
  return /[\da-f-]{36}/.exec(result.stdout)![0];
}

/** A self-signed one for localhost, 127.0.0.1 and girih.test. It needs openssl. */
export async function makeCertificate(home: Home, name = "web"): Promise<Certificate> {
  const [cert, key] = [join(home.path, `${name}-cert.pem`), join(home.path, `${name}-key.pem`)];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=girih.test";
  const names = "subjectAltName=DNS:localhost,DNS:girih.test,IP:127.0.0.1";
  const result = await home.run([...request.split(" "), "-addext", names, "-out", cert, "-keyout", key], {
    program: "openssl",
  });
  expect(result.status).toBe(0);
  return { cert, key };
}

export function freePort(): number {
  using listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data: () => {} } });
  return listener.port;
}

/** Starts `girih web` in the background on loopback. It ends with its home. */
export async function startWeb(home: Home, options: WebOptions = {}): Promise<Web> {
  const { args = [], port = 0, certificate } = options;
  const tls = certificate ? ["--cert", certificate.cert, "--key", certificate.key] : [];
  const result = await home.run(["web", "-d", "--port", `${port}`, ...tls, ...args], options);
  expect(result).toMatchObject({ status: 0, stderr: "" });
  const url = `${certificate ? "https" : "http"}://127.0.0.1:${/port (\d+)/.exec(result.stdout)![1]}`;
  return new Web(home, url, certificate && home.read(certificate.cert));
}

/** A web server as a client sees it. The URL may be a proxy's, and may have a prefix. */
export class Web {
  constructor(
    readonly home: Home,
    readonly url: string,
    private readonly ca?: string,
  ) {}

  get port(): number {
    return Number(new URL(this.url).port);
  }

  token(options?: TokenOptions): Promise<string> {
    return createWebToken(this.home, options);
  }

  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    return fetch(this.url + path, { redirect: "manual", keepalive: false, tls: { ca: this.ca }, ...init });
  }

  tryLogin(token: string, headers: Record<string, string> = {}, remember = false): Promise<Response> {
    const body = JSON.stringify({ auth_token: token, remember_me: remember });
    return this.fetch("/command/login", {
      method: "POST",
      headers: { "Content-Type": "application/json", ...headers },
      body,
    });
  }

  /** Returns the value for a Cookie header. Given options in place of a token, it makes one. */
  async login(token: string | TokenOptions = {}): Promise<string> {
    const response = await this.tryLogin(typeof token === "string" ? token : await this.token(token));
    const cookie = response.headers.get("Set-Cookie")?.split(";")[0];
    expect(cookie).toStartWith(`${COOKIE_NAME}=`);
    return cookie!;
  }

  async admit(cookie: string, session = ""): Promise<Admission> {
    const response = await this.fetch(`/session?session=${encodeURIComponent(session)}`, {
      method: "POST",
      headers: { cookie },
    });
    expect(response.status).toBe(200);
    return (await response.json()) as Admission;
  }

  async sessions(cookie: string): Promise<ListedSession[]> {
    const response = await this.fetch("/session-list", { headers: { cookie } });
    return ((await response.json()) as { sessions: ListedSession[] }).sessions;
  }

  socket(path: string, headers: Record<string, string>): WebSocket {
    return new WebSocket(this.url.replace("http", "ws") + path, { headers, tls: { ca: this.ca } });
  }

  /** Opens both sockets, with a new token unless a cookie is given. With no name it gets the welcome screen. */
  async connect(session = "", options: ConnectOptions = {}): Promise<WebClient> {
    const { cookie = await this.login(options), columns = 80, rows = 24 } = options;
    const admission = await this.admit(cookie, session);
    const id = `web_client_id=${admission.web_client_id}`;
    const headers = { cookie, ...(options.isBrowser && { Origin: new URL(this.url).origin }) };
    const open = (path: string): WebSocket => this.socket(path, headers);
    const terminalPath = `/ws/terminal/${encodeURIComponent(admission.session_name)}?${id}&cols=${columns}&rows=${rows}`;
    const client = new WebClient(admission, open(`/ws/control?${id}`), columns, rows);
    await client.open(() => open(terminalPath));
    return client;
  }
}

/** A scripted browser: a terminal on one socket, and the control messages of the other. */
export class WebClient extends HostTerminal {
  /** Everything that has come on the terminal socket. */
  output = "";
  readonly controls: ServerControl[] = [];
  /** How the terminal socket was closed. */
  closure: { code: number; reason: string } | undefined;
  controlClosure: { code: number; reason: string } | undefined;
  terminalSocket!: WebSocket;

  constructor(
    readonly admission: Admission,
    readonly controlSocket: WebSocket,
    columns: number,
    rows: number,
  ) {
    super(columns, rows);
    controlSocket.onmessage = ({ data }) => this.controls.push(JSON.parse(data));
    controlSocket.onclose = ({ code, reason }) => {
      this.controlClosure = { code, reason };
    };
    this.terminal.onData((answer) => this.type(answer));
  }

  async open(openTerminal: () => WebSocket): Promise<void> {
    await eventually(() => this.controlSocket.readyState !== WebSocket.CONNECTING);
    await this.listen(openTerminal());
  }

  async listen(terminalSocket: WebSocket): Promise<void> {
    this.terminalSocket = terminalSocket;
    this.terminalSocket.onmessage = ({ data }) => {
      if (typeof data !== "string") throw new Error("Output came in a binary frame.");
      this.output += data;
      this.terminal.write(data);
    };
    this.terminalSocket.onclose = ({ code, reason }) => {
      this.closure = { code, reason };
    };
    await eventually(() => this.terminalSocket.readyState !== WebSocket.CONNECTING);
  }

  type(input: string | Uint8Array<ArrayBuffer>): void {
    if (this.terminalSocket.readyState === WebSocket.OPEN) this.terminalSocket.send(input);
  }

  press(...keys: string[]): void {
    for (const key of keys) this.type(keyBytes(key, this.modes.applicationCursorKeysMode));
  }

  send(payload: ClientControl): void {
    this.controlSocket.send(JSON.stringify({ web_client_id: this.admission.web_client_id, payload }));
  }

  resize(columns: number, rows: number): void {
    this.terminal.resize(columns, rows);
    this.send({ type: "TerminalResize", cols: columns, rows });
  }

  async waitFor(wanted: string | RegExp): Promise<void> {
    await eventually(() => expect(this.text()).toMatch(wanted));
  }

  waitForPrompt(): Promise<void> {
    return this.waitFor(/[$#] *(│|$)/m);
  }

  /** The latest control message of a type, once there is one that is accepted. */
  waitForControl<Type extends ServerControl["type"]>(
    type: Type,
    accepts: (control: ServerControl & { type: Type }) => boolean = () => true,
  ): Promise<ServerControl & { type: Type }> {
    const isWanted = (control: ServerControl): control is ServerControl & { type: Type } =>
      control.type === type && accepts(control as ServerControl & { type: Type });
    return eventually(() => this.controls.findLast(isWanted) ?? null) as Promise<ServerControl & { type: Type }>;
  }

  waitForClose(): Promise<{ code: number; reason: string }> {
    return eventually(() => this.closure ?? null);
  }

  close(): void {
    this.terminalSocket.close();
    this.controlSocket.close();
  }
}
