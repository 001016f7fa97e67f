export const INTEGRATED_SHELLS = ["bash", "zsh", "fish"] as const;
export type IntegratedShell = (typeof INTEGRATED_SHELLS)[number];

/** Takes the text as it is written, but for the backslash that keeps a shell's `${` from being substituted. */
function script({ raw }: TemplateStringsArray): string {
  return raw.join("").replaceAll("\\${", "${").trim();
}

/** Percent-encodes the directory byte by byte. Bash and zsh read it alike. */
const REPORT_DIRECTORY = script`
  __girih_report_directory() {
    local LC_ALL=C rest="$PWD" encoded= plain byte
    while plain="\${rest%%[^a-zA-Z0-9/._~-]*}"; encoded+="$plain"; rest="\${rest#"$plain"}"; [[ -n $rest ]]; do
      printf -v byte %d "'\${rest:0:1}"
      printf -v byte %%%02X "$((byte & 255))"
      encoded+="$byte"
      rest="\${rest:1}"
    done
    printf '\e]7;file://%s%s\a' "\${HOSTNAME:-\${HOST-}}" "$encoded"
  }`;

const BASH = script`
# Tells the terminal where prompts and commands start and end (OSC 133), and the directory (OSC 7).
# It needs bash 4.4, for PS0.
if [[ $- == *i* && \${TERM-} != dumb ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
  REPORT_DIRECTORY
  # Runs before the other hooks, which would change the status.
  __girih_finish() {
    local code=$? number='\#'
    number=\${number@P}
    [[ \${__girih_number-$number} == "$number" ]] || printf '\e]133;D;%s\a' "$code"
    __girih_number=$number
    return "$code"
  }
  # Runs after the other hooks, which may write the prompt anew.
  __girih_prompt() {
    local code=$? start='\[\e]133;A\a\]' end='\[\e]133;B\a\]' run='\e]133;C\a'
    __girih_report_directory
    PS1=\${PS1-} PS0=\${PS0-}
    PS1=\${PS1//"$start"}
    PS1=$start\${PS1//"$end"}$end
    PS0=\${PS0//"$run"}$run
    return "$code"
  }
  if [[ \${PROMPT_COMMAND[*]-} != *__girih_finish* ]]; then
    PROMPT_COMMAND=__girih_finish$'\n'\${PROMPT_COMMAND-}
    if [[ \${PROMPT_COMMAND@a} == *a* ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
      PROMPT_COMMAND+=(__girih_prompt)
    else
      PROMPT_COMMAND+=$'\n'__girih_prompt
    fi
    # A shell started from this one would have the hooks' names and not the hooks.
    export -n PROMPT_COMMAND PS0 PS1
  fi
fi`;

const ZSH = script`
# Tells the terminal where prompts and commands start and end (OSC 133), and the directory (OSC 7).
if [[ -o interactive && \${TERM-} != dumb ]]; then
  REPORT_DIRECTORY
  __girih_prompt() {
    local code=$?
    emulate -L zsh
    [[ -z \${__girih_running-} ]] || printf '\e]133;D;%s\a' $code
    typeset -g __girih_running=
    __girih_report_directory
    printf '\e]133;A\a'
  }
  __girih_input() {
    [[ $CONTEXT != start ]] || printf '\e]133;B\a' >$TTY
  }
  __girih_run() {
    typeset -g __girih_running=1
    printf '\e]133;C\a'
  }
  autoload -Uz add-zsh-hook add-zle-hook-widget
  add-zsh-hook precmd __girih_prompt
  add-zsh-hook preexec __girih_run
  zmodload zsh/zle && add-zle-hook-widget line-init __girih_input
fi`;

const FISH = script`
# Tells the terminal where prompts and commands start and end (OSC 133), and the directory (OSC 7).
# From version 4, fish does both by itself.
if status is-interactive; and test "$TERM" != dumb; and string match -q '3.*' -- $version
    function __girih_prompt --on-event fish_prompt
        printf '\e]7;file://%s%s\a\e]133;A\a' $hostname (string escape --style=url -- $PWD)
    end
    function __girih_run --on-event fish_preexec
        printf '\e]133;C\a'
    end
    function __girih_finish --on-event fish_postexec
        printf '\e]133;D;%s\a' $status
    end
end`;

/** What a shell's start-up file sources. It keeps the user's prompt and hooks, and may be sourced again. */
export function shellIntegration(shell: IntegratedShell): string {
  return { bash: BASH, zsh: ZSH, fish: FISH }[shell].replace("REPORT_DIRECTORY", () => REPORT_DIRECTORY);
}
