#!/usr/bin/env bash
# Run in a copy of release-kit-broken with an empty home, with languages.toml as its argument.
set -euo pipefail

mapping=commands/release/intent-mapping.yaml

terminal() { tmux -u -f /dev/null -S "$HOME/tmux.socket" "$@"; }
screen() { terminal capture-pane -p; }
press() { terminal send-keys "$@"; }
type_in() { terminal send-keys -l -- "$1"; }
enter() { type_in "$1" && press Enter; }
on_screen() { grep -Eq -- "$1" <<<"$(screen)"; }

wait_until() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    if ((SECONDS > deadline)); then
      printf 'Gave up waiting for: %s\n%s\n' "$*" "$(screen)" >&2
      exit 1
    fi
    sleep 0.05
  done
}

# A terminal reads Escape and a key straight after it as Alt and that key. This spelling stands alone.
escape() { type_in $'\e[27u'; }

go_to() {
  type_in "${1}gg${2}g|"
  wait_until on_screen "intent-mapping.yaml.* $1:$2 *$"
}

servers() { hx --health "$1" | sed -n '/language servers/,/debug adapter/p' | grep -v kleene; }

languages=(yaml markdown json jsonc toml)
defaults=$(for language in "${languages[@]}"; do servers "$language" | sort; done)
mkdir -p ~/.config/helix
cat "$1" >>~/.config/helix/languages.toml
diff <(echo "$defaults") <(for language in "${languages[@]}"; do servers "$language" | sort; done)

trap 'terminal kill-server' EXIT
terminal new-session -d -x 140 -y 60 hx "$mapping"

echo 'A squiggle'
wait_until on_screen '● +28 +action: kit-shpi'
go_to 28 13
wait_until on_screen 'intent/action_target'

echo 'The ranking in a hover'
go_to 21 11
type_in ' k'
wait_until on_screen 'hard.*soft.*priority'
wait_until on_screen 'undo_help.* 1 .* 1 .* 2 '
escape

echo 'A quick fix'
go_to 28 13
type_in ' a'
wait_until on_screen 'Change to .kit-ship'
press Enter
wait_until on_screen '^ +28 +action: kit-ship'

echo 'Definitions'
go_to 22 18
type_in gd
wait_until on_screen ' 10:[0-9]+ *$'
go_to 23 13
type_in gd
wait_until on_screen 'NOR +skills/kit-rollback/SKILL.md'
type_in ga

echo 'Symbols'
go_to 1 1
type_in ' s'
wait_until on_screen ' [0-9]+/[0-9]+ '
type_in ship_beta
wait_until on_screen ' 1/[0-9]+ '
press Enter
wait_until on_screen ' 26:[0-9]+ *$'

echo 'Completion'
go_to 43 11
type_in eckit-ch
press C-x
wait_until on_screen '~ +kit-changelog'
press Tab Enter
wait_until on_screen ' 43 +action: kit-changelog'
escape

echo 'Renaming a skill'
go_to 34 13
type_in ' r'
wait_until on_screen 'rename-to:'
press C-u
enter kit-publish
wait_until on_screen ' 34 +action: kit-publish'
enter :write-all
wait_until grep -qsx 'name: kit-publish' skills/kit-publish/SKILL.md
renamed_twice() { [ "$(grep -c 'action: kit-publish' "$mapping")" = 2 ]; }
wait_until renamed_twice
wait_until test ! -e skills/kit-ship

echo 'A link follows a file that moves'
echo '# Guide' >guide.md
echo '[a](guide.md)' >index.md
mkdir docs
enter ':open guide.md'
wait_until on_screen 'NOR +guide.md'
enter ':move docs/guide.md'
wait_until on_screen 'NOR +docs/guide.md'
enter :write-all
wait_until grep -qF '[a](docs/guide.md)' index.md

# The menu's entries are numbered from 1.
take_action() {
  type_in ' a'
  wait_until on_screen 'Turn .config/missing_import. off'
  for ((entry = 1; entry < $1; entry++)); do press Down; done
  press Enter
  enter :write-all
}

echo 'Ignoring a check in a file, and turning it off'
echo '@docs/gone.md' >CLAUDE.md
enter ':open CLAUDE.md'
wait_until on_screen '● +1 +@docs/gone.md'
type_in ll
take_action 2
wait_until grep -qF 'ignore-file[config/missing_import]' CLAUDE.md
type_in u
wait_until on_screen '● +1 +@docs/gone.md'
type_in ggll
take_action 3
wait_until grep -qx '  config/missing_import: off' .kleene.yaml

echo 'An agent in TOML'
mkdir -p .codex/agents
printf 'description = "Finds."\ndeveloper_instructions = "Search."\n' >.codex/agents/scout.toml
enter ':open .codex/agents/scout.toml'
wait_until on_screen '● +1 +description'
type_in ' a'
wait_until on_screen 'Name it .scout'
press Enter
wait_until on_screen ' 1 +name = "scout"'

echo 'A key opens its values'
enter ':open .kleene.yaml'
wait_until on_screen 'NOR +.kleene.yaml'
type_in 'gg[ ggi'
type_in prof
press C-x
wait_until on_screen 'profile +property'
press Tab Enter
wait_until on_screen ' strict +'
