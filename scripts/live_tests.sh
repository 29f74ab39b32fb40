#!/usr/bin/env bash
# Run the second test suite with the programs that install_tools.sh put into DIR.
#
#     live_tests.sh DIR [FILTER]
#
# Only loopback exists while it runs, and every process that it starts ends with it.
set -euo pipefail
OCDOCTOR_TOOLS=$(realpath "${1:?usage: live_tests.sh DIR [FILTER]}")
export OCDOCTOR_TOOLS
# shellcheck source=/dev/null
source "$OCDOCTOR_TOOLS/opencode.env"
cd "$(dirname "$0")/.."
cargo test --locked --test live --no-run
as_root=()
[[ $EUID == 0 ]] || as_root=(--user --map-root-user)
exec unshare "${as_root[@]}" --net --pid --fork --kill-child --mount-proc bash -c \
  'ip link set lo up && mount -t tmpfs tmpfs /run && cargo test --offline --test live -- "$@"; exit' - "${@:2}"
