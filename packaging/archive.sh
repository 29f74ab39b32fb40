#!/usr/bin/env bash
# Pack the executable in BUILT with its completions and man page, as OUT/ocdoctor-TARGET.tar.gz.
set -euo pipefail
built=${1:?usage: archive.sh BUILT TARGET OUT} target=${2:?} out=${3:?}
program=ocdoctor
[[ $target != *windows* ]] || program=ocdoctor.exe
mkdir -p "$out"
tar -czf "$out/ocdoctor-$target.tar.gz" -C "$(cd "$built" && pwd)" "$program" \
  -C "$(cd "$(dirname "$0")/.." && pwd)" completions man LICENSE README.md
