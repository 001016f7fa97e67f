const MAX_SEARCHES = 100;

/** What has been searched for in a session, oldest first. It is never written to disk. */
export class SearchHistory {
  private texts: readonly string[] = [];

  get all(): readonly string[] {
    return this.texts;
  }

  add(text: string): void {
    if (text !== "") this.texts = [...this.texts.filter((each) => each !== text), text].slice(-MAX_SEARCHES);
  }
}
