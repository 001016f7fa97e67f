export const MEBIBYTE = 1024 * 1024;

/** The size of a plugin's file. */
export const MAX_FILE_BYTES = 64 * MEBIBYTE;
/** The memory of one instance. */
export const MAX_MEMORY_BYTES = 64 * MEBIBYTE;
export const MAX_TABLES = 8;
export const MAX_TABLE_ENTRIES = 100_000;
/** What a call may print, which is also the size of one command. */
export const MAX_OUTPUT_BYTES = 8 * MEBIBYTE;
export const MAX_REPLY_BYTES = 32 * MEBIBYTE;

/** How long a call may run, not counting its waits for the server. */
export const CALL_MS = 5_000;
/** The same for a message to one of a plugin's workers. */
export const WORKER_CALL_MS = 60_000;
/** How long a call may wait for the server, over all its commands. */
export const REPLY_MS = 60_000;
/** Waits for the server are free, so this is what ends a loop that does nothing but send commands. */
export const MAX_COMMANDS_PER_CALL = 50_000;

export const MAX_WORKERS = 16;
export const MAX_WAITING_WORKER_MESSAGES = 1024;
export const MAX_WAITING_WORKER_BYTES = 32 * MEBIBYTE;

/** What an instance may log in each period. */
export const MAX_LOG_CHARACTERS = 64 * 1024;
export const MAX_LOG_WRITES = 500;
export const LOG_PERIOD_MS = 10_000;
