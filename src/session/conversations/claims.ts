// Settles which pane holds which conversation, when the evidence of each pane alone leaves several possible.

export interface ConversationClaim {
  /** The pane holds one of these. */
  ids: readonly string[];
  /** Its one id does not rest on matching alone, so it stands even if another pane has the same. */
  isFirm: boolean;
}

/** The id of each claim that is certain. An id that is certainly one pane's is ruled out for the others. */
export function settleClaims(claims: Iterable<ConversationClaim>): Map<ConversationClaim, string> {
  const settled = new Map<ConversationClaim, string>();
  const taken = new Set<string>();
  const open = new Set(claims);
  const settle = (claim: ConversationClaim, id: string): void => {
    settled.set(claim, id);
    taken.add(id);
    open.delete(claim);
  };
  for (const claim of open) if (claim.isFirm && claim.ids.length === 1) settle(claim, claim.ids[0]!);
  for (let before = -1; before !== settled.size; ) {
    before = settled.size;
    const onlyChoice = ({ ids }: ConversationClaim): string | undefined => {
      const left = ids.filter((id) => !taken.has(id));
      return left.length === 1 ? left[0] : undefined;
    };
    for (const [id, [claim, rival]] of Map.groupBy(open, onlyChoice))
      if (id !== undefined && !rival) settle(claim!, id);
  }
  return settled;
}
