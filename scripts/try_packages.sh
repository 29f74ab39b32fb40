#!/usr/bin/env bash
# Install the last commit in each way that is offered, outside the checkout, and use it in an empty home.
#
#     try_packages.sh DIR        DIR comes from install_tools.sh
#
# The builds are not optimised, since only their packing is on trial.
set -euo pipefail
tools=$(realpath "${1:?usage: try_packages.sh DIR}")
source=$(realpath "$(dirname "$0")/..")

use() {
  local program=$1 home
  home=$(mktemp -d "$work/home.XXXX")
  git init -q "$home/app"
  for line in "init --yes" "check --offline --strict" "explain --expect allow git status"; do
    # shellcheck disable=SC2086
    env -i -C "$home/app" HOME="$home" PATH=/usr/bin:/bin "$program" $line > "$home/log" || { cat "$home/log"; exit 1; }
  done
  echo "ok: ${program#"$work"/}"
}

if [[ ${2:-} == --inside ]]; then
  work=$3
  ip link set lo up
  HOME=$work OLLAMA_NO_CLOUD=1 "$tools/conda/bin/ollama" serve &> /dev/null &
  python3 -m http.server -b 127.0.0.1 -d "$work/dist" 8000 2> /dev/null >&2 &
  for port in 11434 8000; do curl -so /dev/null --noproxy '*' --retry 20 --retry-connrefused --retry-delay 1 "127.0.0.1:$port"; done
  HOME=$work OLLAMA_HOST=127.0.0.1 "$tools/python/bin/python" -B "$source/scripts/make_tiny_models.py" "$tools/conda/bin/ollama" > /dev/null
  install() { env -i HOME="$work/installer" PATH=/usr/bin:/bin sh -c 'curl -fsSL http://127.0.0.1:8000/install.sh | sh'; }
  install > /dev/null
  for way in wheel crate git installer/.local; do use "$work/$way/bin/ocdoctor"; done
  for archive in "$work"/dist/*.tar.gz; do echo >> "$archive"; done
  if install 2> "$work/log"; then exit 1; fi
  grep checksum "$work/log"
  exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off
export CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 CARGO_TERM_QUIET=true
git clone -q "$source" "$work/source"
cd "$work/source"

cargo install --locked --git "file://$work/source" --root "$work/git" ocdoctor
cargo package --locked --no-verify
tar -xzf "$CARGO_TARGET_DIR"/package/ocdoctor-*.crate -C "$work"
cargo install --locked --path "$work"/ocdoctor-* --root "$work/crate"
"$tools/python/bin/maturin" build -q --release --locked --out "$work/dist"
python3 -m venv "$work/wheel"
"$work/wheel/bin/pip" install -q --disable-pip-version-check --no-index "$work"/dist/*.whl
packaging/archive.sh "$work/git/bin" "$(uname -m)-unknown-linux-musl" "$work/dist"
packaging/finish.sh "$work/dist" http://127.0.0.1:8000
unshare --map-root-user --net --pid --fork --kill-child "$source/scripts/try_packages.sh" "$tools" --inside "$work"

git init -q "$work/team"
cd "$work/team"
export PRE_COMMIT_HOME=$work/pre-commit
printf 'repos:\n- repo: file://%s\n  rev: %s\n  hooks:\n  - id: ocdoctor\n' "$work/source" "$(git -C "$work/source" rev-parse HEAD)" \
  > .pre-commit-config.yaml
"$tools/python/bin/pre-commit" install > /dev/null
commit() { echo "$1" > opencode.json && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test; }
if commit '{"permision": {}}' 2> "$work/log"; then exit 1; fi
grep -q unknown-key "$work/log" || { cat "$work/log"; exit 1; }
commit '{"permission": {}}'
echo "ok: the pre-commit hook that builds ocdoctor"
