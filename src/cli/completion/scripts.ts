import type { Candidate, Offer, Tables } from "./tables.ts";

/** How a shell writes each kind of completion. */
interface Offering {
  files: string;
  sessions: string;
  words(candidates: readonly Candidate[]): string;
}

function written(offer: Offer, offering: Offering): string {
  return typeof offer === "string" ? offering[offer] : offering.words(offer);
}

function posixQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function fishQuote(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}

/** For elvish and PowerShell. */
function doublingQuote(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** The part that bash and zsh share: it reads the words in `before`, and runs the offer for `current`. */
function posixWalk({ steps, valued, offers }: Tables, offering: Offering): string {
  return `  local place= slot= word
  for word in "\${before[@]}"; do
    if [[ -n $slot ]]; then
      [[ $word == '=' ]] || slot=
      continue
    fi
    case $place:$word in
      *:--) ${offering.files}; return ;;
${steps.map(([keys, place]) => `      ${keys.join("|")}) place=${place} ;;`).join("\n")}
      ${valued.join("|")}) slot=$word ;;
    esac
  done
  [[ -z $slot && $current == -* ]] && slot=-
  case $place:$slot in
${offers.map(([keys, offer]) => `    ${keys.join("|")}) ${written(offer, offering)} ;;`).join("\n")}
  esac`;
}

function bash(tables: Tables): string {
  const { program } = tables;
  const walk = posixWalk(tables, {
    files: "compopt -o default 2>/dev/null",
    sessions: `while IFS= read -r word; do _${program}_offer "$word"; done < <(${program} list-sessions --short 2>/dev/null)`,
    words: (candidates) => `_${program}_offer ${candidates.map(([word]) => posixQuote(word)).join(" ")}`,
  });
  return `_${program}_offer() {
  local each
  for each; do
    if [[ $each == "$current"* ]]; then
      printf -v each %q "$each"
      COMPREPLY+=("$each")
    fi
  done
}

_${program}() {
  local before=("\${COMP_WORDS[@]:1:COMP_CWORD-1}") current=\${COMP_WORDS[COMP_CWORD]#=}
  COMPREPLY=()
${walk}
}

complete -F _${program} ${program}`;
}

function zsh(tables: Tables): string {
  const { program } = tables;
  const describe = ([word, help]: Candidate): string => posixQuote(help ? `${word}:${help}` : word);
  const walk = posixWalk(tables, {
    files: "_files",
    sessions: `compadd -- \${(f)"$(${program} list-sessions --short 2>/dev/null)"}`,
    words: (candidates) => `offered=(${candidates.map(describe).join(" ")}); _describe ${program} offered`,
  });
  return `#compdef ${program}

_${program}() {
  local -a offered before=("\${(@)words[2,CURRENT-1]}")
  local current=$words[CURRENT]
  if [[ $current == --*=* ]]; then
    before+=("\${current%%=*}")
    compset -P 1 '*='
  fi
${walk}
}

if [[ $funcstack[1] == _${program} ]]; then _${program} "$@"; else compdef _${program} ${program}; fi`;
}

function fish({ program, steps, valued, offers }: Tables): string {
  const offering: Offering = {
    files: '__fish_complete_path "$current"',
    sessions: `${program} list-sessions --short 2>/dev/null`,
    words: (candidates) => `printf '%s\\t%s\\n' ${candidates.flat().map(fishQuote).join(" ")}`,
  };
  return `function __${program}_offer
    set -l before (commandline -opc)
    set -l current (commandline -ct)
    set -l place ''
    set -l slot ''
    for word in $before[2..]
        if test -n "$slot"
            set slot ''
            continue
        end
        switch "$place:$word"
            case '*:--'; ${offering.files}; return
${steps.map(([keys, place]) => `            case ${keys.join(" ")}; set place ${place}`).join("\n")}
            case ${valued.join(" ")}; set slot $word
        end
    end
    if test -z "$slot"; and string match -q -- '-*' "$current"
        set slot -
    end
    switch "$place:$slot"
${offers.map(([keys, offer]) => `        case ${keys.join(" ")}; ${written(offer, offering)}`).join("\n")}
    end
end

complete -c ${program} -f -a '(__${program}_offer)'`;
}

function elvish({ program, steps, valued, offers }: Tables): string {
  const list = (words: readonly string[]): string => `[${words.map(doublingQuote).join(" ")}]`;
  const offering: Offering = {
    files: "edit:complete-filename $words[-1]",
    sessions: `try { e:${program} list-sessions --short 2>/dev/null | from-lines } catch _ { }`,
    words: (candidates) => `all ${list(candidates.map(([word]) => word))}`,
  };
  return `use str

set edit:completion:arg-completer[${program}] = {|@words|
  var steps = [
${steps.flatMap(([keys, place]) => keys.map((key) => `    &${doublingQuote(key)}=${doublingQuote(place)}`)).join("\n")}
  ]
  var valued = ${list(valued)}
  var place slot = '' ''
  for word $words[1..-1] {
    if (or (eq $slot '--') (eq $word '--')) {
      set slot = '--'
    } elif (not-eq $slot '') {
      set slot = ''
    } elif (has-key $steps $place':'$word) {
      set place = $steps[$place':'$word]
    } elif (has-value $valued $place':'$word) {
      set slot = $word
    }
  }
  if (and (eq $slot '') (str:has-prefix $words[-1] '-')) { set slot = '-' }
  var key = $place':'$slot
  if (eq $slot '--') { ${offering.files} }
${offers.map(([keys, offer]) => `  if (has-value ${list(keys)} $key) { ${written(offer, offering)} }`).join("\n")}
}`;
}

function powershell({ program, steps, valued, offers }: Tables): string {
  const list = (words: readonly string[]): string => `@(${words.map(doublingQuote).join(", ")})`;
  const offering: Offering = {
    // PowerShell offers files when it is given nothing.
    files: "return",
    sessions: `$offered = @(& ${program} list-sessions --short 2>$null)`,
    words: (candidates) => `$offered = ${list(candidates.map(([word]) => word))}`,
  };
  return `Register-ArgumentCompleter -Native -CommandName ${program} -ScriptBlock {
  param($current, $command, $cursor)
  $place = ''
  $slot = ''
  $offered = @()
  foreach ($element in $command.CommandElements | Select-Object -Skip 1) {
    if ($element.Extent.EndOffset -ge $cursor) { break }
    $word = $element.Extent.Text
    $key = $place + ':' + $word
    if ($slot) { $slot = '' }
    elseif ($word -eq '--') { ${offering.files} }
${steps.map(([keys, place]) => `    elseif ($key -cin ${list(keys)}) { $place = '${place}' }`).join("\n")}
    elseif ($key -cin ${list(valued)}) { $slot = $word }
  }
  if (-not $slot -and $current.StartsWith('-')) { $slot = '-' }
  $key = $place + ':' + $slot
${offers.map(([keys, offer]) => `  if ($key -cin ${list(keys)}) { ${written(offer, offering)} }`).join("\n")}
  $offered | Where-Object { $_.StartsWith($current) } | ForEach-Object {
    $text = if ($_ -match '^[\\w.-]+$') { $_ } else { "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($_) + "'" }
    [Management.Automation.CompletionResult]::new($text, $_, 'ParameterValue', $_)
  }
}`;
}

export const COMPLETION_SCRIPTS: Readonly<Record<string, (tables: Tables) => string>> = {
  bash,
  zsh,
  fish,
  elvish,
  powershell,
};
