#!/bin/sh
# Install ocdoctor into ~/.local/bin, or into $OCDOCTOR_INSTALL_DIR.
set -eu

fail() {
  echo "ocdoctor was not installed: $1" >&2
  exit 1
}

# Nothing runs until the last line has arrived.
main() {
  url='@RELEASE_URL@'
  folder=${OCDOCTOR_INSTALL_DIR:-$HOME/.local/bin}
  case $(uname -s) in
    Linux) system=unknown-linux-musl ;;
    Darwin) system=apple-darwin ;;
    *) fail "on Windows, use install.ps1" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) archive=ocdoctor-x86_64-$system.tar.gz ;;
    aarch64 | arm64) archive=ocdoctor-aarch64-$system.tar.gz ;;
    *) fail "there is no build for $(uname -m)" ;;
  esac

  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  for name in "$archive" SHA256SUMS; do
    curl -fsSL -o "$scratch/$name" "$url/$name" || fail "$url/$name cannot be downloaded"
  done
  sum=$(cd "$scratch" && { sha256sum "$archive" 2> /dev/null || shasum -a 256 "$archive"; })
  grep -qxF "$sum" "$scratch/SHA256SUMS" || fail "the checksum of $archive is wrong"

  tar -xzf "$scratch/$archive" -C "$scratch" ocdoctor
  mkdir -p "$folder"
  mv -f "$scratch/ocdoctor" "$folder/ocdoctor"
  echo "Installed $folder/ocdoctor"
  case :$PATH: in
    *:"$folder":*) ;;
    *) echo "Add that folder to PATH: export PATH=\"$folder:\$PATH\"" ;;
  esac
}

main
