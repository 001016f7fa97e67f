import type { ConversationHolder } from "../../protocol/directory.ts";
import type { Session } from "../../session/state.ts";

/** The panes whose running agent holds one of these conversations. A first prompt may not have been looked for yet. */
export async function findHolders(sessions: readonly Session[], ids: readonly string[]): Promise<ConversationHolder[]> {
  const agents = sessions.flatMap((session) =>
    Object.values(session.panes).flatMap((pane) => (pane.conversation ? { session, pane } : [])),
  );
  const holds = ({ pane }: (typeof agents)[number]): boolean => ids.some((id) => id === pane.conversation?.id);
  const search = async (among: typeof agents): Promise<typeof agents> => {
    const found = await Promise.all(among.map(({ session, pane }) => session.conversations.find(pane)));
    return among.filter((_, index) => ids.some((id) => id === found[index]?.id));
  };
  const known = await search(agents.filter(holds));
  const holders = known.length > 0 ? known : await search(agents);
  return holders.map(({ session, pane: { id, uid } }) => ({ session: session.name, id, uid }));
}
