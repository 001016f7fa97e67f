import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";

type Direction = "up" | "down";

/** One direction of a connection. While it is stalled, it holds what it is given. */
type Leg = { direction: Direction; to: Socket; held?: Buffer[] };

/** A TCP proxy on loopback, whose open connections can be stalled and cut. New ones always work. */
export class FlakyLink {
  private readonly pairs = new Set<{ client: Socket; server: Socket; legs: Leg[]; lingers?: boolean }>();
  private readonly listener: Server;

  private constructor(port: number) {
    this.listener = createServer({ noDelay: true }, (client) => {
      const server = connect({ port, host: "127.0.0.1", noDelay: true });
      const legs: Leg[] = [
        { direction: "up", to: server },
        { direction: "down", to: client },
      ];
      const pair = { client, server, legs, lingers: false };
      this.pairs.add(pair);
      for (const leg of legs) {
        const from = leg.to === server ? client : server;
        from.on("data", (bytes: Buffer) => (leg.held ? leg.held.push(bytes) : leg.to.destroyed || leg.to.write(bytes)));
        from.on("error", () => {});
        from.on("close", () => pair.lingers || leg.held || leg.to.end());
      }
    });
  }

  static async to(port: number): Promise<FlakyLink> {
    const link = new FlakyLink(port);
    await once(link.listener.listen(0, "127.0.0.1"), "listening");
    return link;
  }

  get port(): number {
    return (this.listener.address() as AddressInfo).port;
  }

  stall(which: Direction | "both"): void {
    for (const { legs } of this.pairs)
      for (const leg of legs) if (which === "both" || which === leg.direction) leg.held ??= [];
  }

  /** Delivers what has been held. */
  flow(): void {
    for (const { legs } of this.pairs) {
      for (const leg of legs) {
        for (const bytes of leg.held ?? []) if (!leg.to.destroyed) leg.to.write(bytes);
        leg.held = undefined;
      }
    }
  }

  cut({ isServerTold = true } = {}): void {
    for (const pair of this.pairs) {
      pair.lingers = !isServerTold;
      pair.client.destroy();
      if (!isServerTold) continue;
      pair.server.destroy();
      this.pairs.delete(pair);
    }
  }

  close(): void {
    this.cut();
    this.listener.close();
  }
}
