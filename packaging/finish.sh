#!/usr/bin/env bash
# Add the checksums to the archives in OUT, and the installers that download them from URL.
set -euo pipefail
out=${1:?usage: finish.sh OUT URL} url=${2:?}
for installer in install.sh install.ps1; do
  sed "s|@RELEASE_URL@|$url|" "$(dirname "$0")/$installer" > "$out/$installer"
done
cd "$out"
sha256sum -- *.tar.gz > SHA256SUMS
