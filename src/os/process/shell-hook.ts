// A user's start-up file may put a folder with the real Zellij, such as ~/.cargo/bin, ahead of the shims on PATH.
// Bash, zsh and fish can be told to run something after it, which puts the shims first again and leaves no other trace.

import type { Launch } from "./launch-request.ts";

type Command = Pick<Launch, "argv" | "env">;

/** They are in the shims' folder, and find it by their own path. */
export const HOOK_FILES = {
  ".bashrc": `if [[ -e ~/.bashrc ]]; then builtin source ~/.bashrc; fi
[[ \${PATH-} == "\${BASH_SOURCE[0]%/*}":* ]] || PATH=\${BASH_SOURCE[0]%/*}:\${PATH-}
`,
  ".zshenv": `_girih_shims=$ZDOTDIR
if (( \${+GIRIH_ZDOTDIR} )); then ZDOTDIR=$GIRIH_ZDOTDIR; else unset ZDOTDIR; fi
unset GIRIH_ZDOTDIR
_girih_shims_first() {
  builtin emulate -L zsh
  [[ $path[1] == "$_girih_shims" ]] || path=("$_girih_shims" $path)
  precmd_functions=(\${precmd_functions:#_girih_shims_first})
  builtin unset _girih_shims
  builtin unfunction _girih_shims_first
}
precmd_functions+=(_girih_shims_first)
if [[ -r \${ZDOTDIR-$HOME}/.zshenv ]]; then builtin source "\${ZDOTDIR-$HOME}/.zshenv"; fi
`,
} as const;

const SHIM_FOLDER = /\/links-\w{6}\/bin\b/;

export function isShimFolder(folder: string): boolean {
  return SHIM_FOLDER.test(folder);
}

export function withoutShims(searchPath: string): string {
  return searchPath
    .split(":")
    .filter((folder) => !isShimFolder(folder))
    .join(":");
}

/** Any other shell is started as it is. */
export function withHook({ argv, env }: Command, folder: string): Command {
  const shell = argv[0]!;
  switch (shell.slice(shell.lastIndexOf("/") + 1)) {
    case "bash":
      return { argv: [shell, "--rcfile", `${folder}/.bashrc`], env };
    case "zsh":
      return {
        argv,
        env: { ...env, ...(env.ZDOTDIR !== undefined && { GIRIH_ZDOTDIR: env.ZDOTDIR }), ZDOTDIR: folder },
      };
    case "fish": {
      const quoted = `'${folder.replace(/['\\]/g, "\\$&")}'`;
      // `set` keeps the status of `test`, which the first prompt would show as a failure.
      const command = `test "$PATH[1]" = ${quoted}; or set PATH ${quoted} $PATH; true`;
      return { argv: [shell, "--init-command", command], env };
    }
    default:
      return { argv, env };
  }
}

/** A process's arguments, as the user would have typed them. */
export function withoutHook(argv: string[] | undefined): string[] | undefined {
  const isHooked = argv?.length === 3 && /^--(rcfile|init-command)$/.test(argv[1]!) && SHIM_FOLDER.test(argv[2]!);
  return isHooked ? argv.slice(0, 1) : argv;
}
