// A user's start-up file may put a folder with the real Zellij, such as ~/.cargo/bin, ahead of the shims on PATH.
// Bash, zsh and fish can be told to run something after it, which puts the shims first again and leaves no other trace.

import type { Launch } from "./launch-request.ts";

type Command = Pick<Launch, "argv" | "env" | "isLogin">;

/** They are in the shims' folder, and find it by their own path. */
export const HOOK_FILES = {
  ".bashrc": `if [[ -e ~/.bashrc ]]; then builtin source ~/.bashrc; fi
[[ \${PATH-} == "\${BASH_SOURCE[0]%/*}":* ]] || PATH=\${BASH_SOURCE[0]%/*}:\${PATH-}
`,
  // A login bash takes no --rcfile. In POSIX mode it reads ENV and nothing else, so this reads the rest.
  ".bash_profile": `builtin set +o posix
builtin shopt -u inherit_errexit 2>/dev/null
if [[ \${GIRIH_ENV+set} ]]; then ENV=$GIRIH_ENV; else builtin unset ENV; fi
if [[ \${GIRIH_HISTFILE-} ]]; then builtin export -n HISTFILE; fi
builtin unset GIRIH_ENV GIRIH_HISTFILE
if [[ -e /etc/profile ]]; then builtin source /etc/profile; fi
if [[ -e ~/.bash_profile ]]; then builtin source ~/.bash_profile
elif [[ -e ~/.bash_login ]]; then builtin source ~/.bash_login
elif [[ -e ~/.profile ]]; then builtin source ~/.profile; fi
[[ \${PATH-} == "\${BASH_SOURCE[0]%/*}":* ]] || PATH=\${BASH_SOURCE[0]%/*}:\${PATH-}
`,
  // Other login shells read ENV after their profiles.
  ".shrc": `case $PATH in "\${ENV%/*}":*) ;; *) PATH=\${ENV%/*}:$PATH ;; esac
if [ "\${GIRIH_ENV+set}" ]; then ENV=$GIRIH_ENV; else unset ENV; fi
unset GIRIH_ENV
if [ -r "\${ENV-}" ]; then . "$ENV"; fi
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

function withEnvFile(env: Command["env"], file: string): Command["env"] {
  // The shell expands the variable before it reads the file.
  return { ...env, ...(env.ENV !== undefined && { GIRIH_ENV: env.ENV }), ENV: file.replace(/[$`\\]/g, "\\$&") };
}

function loginBash({ argv, env }: Command, folder: string): Command {
  // The bash that comes with macOS would stay in POSIX mode, and read nothing.
  if (process.platform === "darwin" && argv[0] === "/bin/bash") return { argv, env };
  // POSIX mode would choose another file for the history.
  const history = env.HISTFILE === undefined && { HISTFILE: `${env.HOME}/.bash_history`, GIRIH_HISTFILE: "1" };
  return { argv: [argv[0]!, "--posix"], env: { ...withEnvFile(env, `${folder}/.bash_profile`), ...history } };
}

/** Any other shell is started as it is. */
export function withHook(command: Command, folder: string): Command {
  const { argv, env, isLogin } = command;
  const shell = argv[0]!;
  switch (shell.slice(shell.lastIndexOf("/") + 1)) {
    case "bash":
      return isLogin ? loginBash(command, folder) : { argv: [shell, "--rcfile", `${folder}/.bashrc`], env };
    case "sh":
    case "ash":
    case "dash":
      return { argv, env: isLogin ? withEnvFile(env, `${folder}/.shrc`) : env };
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
  const isLoginBash = argv?.length === 2 && argv[0] === "-bash" && argv[1] === "--posix";
  return isHooked || isLoginBash ? argv.slice(0, 1) : argv;
}
