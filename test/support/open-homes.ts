/** The homes not yet disposed of. In a file of its own so that tests of pure code do not load the harness. */
export const openHomes = new Set<AsyncDisposable>();
