// The part of an agent's declaration that says how its conversations are found and resumed, and its form in KDL.
//
// A path is expanded by `expandPath` in the agent's own environment. A key is a path into JSON, such as `message.role`.

import { kdlError } from "../kdl/errors.ts";
import { type Form, record, text, words } from "../kdl/forms.ts";

export const ID_PLACE = "{id}";

/** A JSON file in which each process of the agent names its conversation. */
export interface ProcessRecord {
  /** Has `{pid}`. */
  file: string;
  id: string;
}

/** A file of JSON lines for each conversation. All but `files`, `user` and `assistant` are keys. */
export interface Transcripts {
  /** May have `*` and `{id}`. */
  files: string;
  /** Read from the first entry that has it, as are `folder`, `started` and `child`. Unset, `{id}` in `files` gives it. */
  id?: string;
  /** The agent's directory, or the SHA-256 of that in hexadecimal. */
  folder?: string;
  started?: string;
  /** Only the transcript of a subagent has it. */
  child?: string;
  role?: string;
  /** The roles of a prompt and of an answer, if they are not `user` and `assistant`. */
  user?: string;
  assistant?: string;
  /** A string, or a list of objects with `text`. */
  text?: string;
  time?: string;
}

/** An SQLite database of conversations. Both queries give the newest first, and times in milliseconds. */
export interface Database {
  file: string;
  /** Selects `id`, `folder`, `started` and `updated`. */
  conversations: string;
  /** Selects `role`, `text` and `time` for the id that is its one parameter. */
  messages: string;
}

export interface Resume {
  /** The arguments that resume the conversation `{id}`. */
  args: readonly string[];
  /** Flags that are kept: those with no value, with one, and with all the words up to the next flag. */
  switches?: readonly string[];
  values?: readonly string[];
  lists?: readonly string[];
  /** Flags that are left out with their values, since they give a prompt or choose a conversation. */
  drop?: readonly string[];
  /** Flags and subcommands that are followed by the conversation's id. They are left out too. */
  names?: readonly string[];
  /** Flags with which that id is only copied from. */
  forks?: readonly string[];
  /** Flags and subcommands with which it answers one prompt and exits. */
  once?: readonly string[];
  /** Subcommands that hold no conversation, and come back as any other command does. */
  others?: readonly string[];
  /** Flags among `values` that give the directory to work in. */
  folders?: readonly string[];
  /** What is typed in the agent to start a new conversation, and to choose another. */
  clears?: readonly string[];
  leaves?: readonly string[];
  record?: ProcessRecord;
  transcripts?: Transcripts;
  database?: Database;
}

const processRecord = record<ProcessRecord>(
  { file: text, id: text },
  {
    required: ["file", "id"],
    check({ file }, { at }) {
      if (!file.includes("{pid}")) throw kdlError(at, 'The "file" of a record needs {pid}.');
    },
  },
);

const transcripts = record<Transcripts>(
  {
    files: text,
    id: text,
    folder: text,
    started: text,
    child: text,
    role: text,
    user: text,
    assistant: text,
    text,
    time: text,
  },
  {
    required: ["files"],
    check({ files, id }, { at }) {
      if (id === undefined && !files.includes(ID_PLACE))
        throw kdlError(at, `"transcripts" needs "id", or ${ID_PLACE} in "files".`);
    },
  },
);

const database = record<Database>(
  { file: text, conversations: text, messages: text },
  { required: ["file", "conversations", "messages"] },
);

export const resumeForm: Form<Resume> = record<Resume>(
  {
    args: words,
    switches: words,
    values: words,
    lists: words,
    drop: words,
    names: words,
    forks: words,
    once: words,
    others: words,
    folders: words,
    clears: words,
    leaves: words,
    record: processRecord,
    transcripts,
    database,
  },
  {
    required: ["args"],
    check(resume, { at }) {
      if (!resume.args.some((word) => word.includes(ID_PLACE)))
        throw kdlError(at, `The "args" of "resume" need ${ID_PLACE}.`, 'For example: args "--resume" "{id}"');
      if (resume.transcripts && resume.database) throw kdlError(at, 'Give "transcripts" or "database", not both.');
    },
  },
);
