// The shell exits only if girih succeeded: otherwise an error in the config would close every new terminal.

function posix(program: string): string {
  return `if [ -z "\${ZELLIJ-}" ]; then
  if [ "\${ZELLIJ_AUTO_ATTACH-}" = true ]; then
    ${program} attach -c
  else
    ${program}
  fi && if [ "\${ZELLIJ_AUTO_EXIT-}" = true ]; then
    exit
  fi
fi`;
}

/** In a file that is sourced, `exit` would leave only the file. */
function fish(program: string): string {
  return `if not set -q ZELLIJ
    if test "$ZELLIJ_AUTO_ATTACH" = true
        ${program} attach -c
    else
        ${program}
    end
    and if test "$ZELLIJ_AUTO_EXIT" = true
        exec true
    end
end`;
}

/** What a shell's start-up file runs to begin every terminal in a session. */
export const AUTO_START_SCRIPTS: Readonly<Record<string, (program: string) => string>> = {
  bash: posix,
  zsh: posix,
  fish,
};
