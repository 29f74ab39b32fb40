#!/usr/bin/env bash
# Build the Windows executable with windows.sh, and use it under Wine as a student would.
#
#     try_windows.sh DIR        DIR comes from install_tools.sh
set -euo pipefail
tools=$(realpath "${1:?usage: try_windows.sh DIR}")
source=$(realpath "$(dirname "$0")/..")
if [[ ${2:-} != --inside ]]; then
  (cd "$source" && scripts/windows.sh build --locked)
  exec unshare --map-root-user --net --pid --fork --kill-child --mount-proc "$0" "$tools" --inside
fi

work=$(mktemp -d)
trap 'wineserver -k; rm -rf "$work"' EXIT
ip link set lo up
kit=${XDG_CACHE_HOME:-$HOME/.cache}/windows-kit-$(rustc --version | cut -d' ' -f2)
export HOME=$work WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH="$kit/link;C:\\npm" OLLAMA_HOST=127.0.0.1
OLLAMA_NO_CLOUD=1 "$tools/conda/bin/ollama" serve &> /dev/null &
wineboot --init 2> /dev/null
"$tools/python/bin/python" -B "$source/scripts/make_tiny_models.py" "$tools/conda/bin/ollama" > /dev/null
drive=$WINEPREFIX/drive_c
profile=$drive/users/$(id -un)
git init -q "$drive/My Projects/café"
cd "$drive/My Projects/café"

# says TEXT ARGUMENTS...
says() {
  LANG=C.UTF-8 wine "$source/target/x86_64-pc-windows-msvc/debug/ocdoctor.exe" "${@:2}" > "$work/log" 2>&1 < /dev/null || true
  grep -qF -- "$1" "$work/log" || { cat "$work/log"; echo "FAILED: ${*:2} does not say: $1"; exit 1; }
  echo "ok: ${*:2}: $1"
}

mkdir -p "$drive/npm/node_modules/opencode-ai"
printf '@"%%~dp0\\node_modules\\opencode-ai\\bin\\opencode.exe" %%*\r\n' > "$drive/npm/opencode.cmd"
echo '{"name": "opencode-ai", "version": "1.19.5"}' > "$drive/npm/node_modules/opencode-ai/package.json"
says "No problems found" init --yes
test -f "$profile/.config/opencode/opencode.json"
says "opencode 1.19.5 at C:/npm/opencode.cmd" check
says "Nothing to change" init --yes
says 'C:\\My Projects\\café\\opencode.json' show --format json
says "is denied" explain 'Get-ChildItem; REMOVE-ITEM build -recurse'
says "is denied" explain --tool read 'C:\My Projects\café\src\.ENV'
says "outside folder" explain --tool read 'D:\other\a.txt'
says '"git push" *' explain --tool grep '"git push" *'

rm opencode.json
printf '{\r\n  // mine\r\n  "shell": "C:\\tools\\pwsh.exe",\r\n  "username": "{env:Who}"\r\n}\r\n' > OpenCode.JSON
says "backslash" check --offline
says "fixed[syntax]" check --offline --fix
# shellcheck disable=SC2016
says '$env:Who = ' check --offline
grep -q $'// mine\r' ./[Oo]pen[Cc]ode.[Jj][Ss][Oo][Nn]
rm ./[Oo]pen[Cc]ode.[Jj][Ss][Oo][Nn]

mkdir -p .agents/skills/notes "$profile/AppData/Roaming/opencode"
printf -- '---\r\nname: notes\r\ndescription: Use when asked\r\n---\r\n' > .agents/skills/notes/skill.md
mv "$profile/.config/opencode/opencode.json" "$profile/AppData/Roaming/opencode/"
says "AppData/Roaming/opencode/opencode.json" check --offline
says "No problems found" check --fix
test -f .agents/skills/notes/SKILL.md
says "Result: same" migrate --yes
