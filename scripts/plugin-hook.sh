#!/bin/sh
# Helm runs this after "plugin install" and "plugin update". It puts the program in the plugin's folder: from the
# repository's release, or else built with Node. An unpacked archive has the program already.
set -eu

event=$1
plugin=$HELM_PLUGIN_DIR
version=$(sed -n 's/^version: "\(.*\)".*/\1/p' "$plugin/plugin.yaml")
work=

case $(uname -s) in
  Linux) system=linux program=helm-fixup ;;
  Darwin) system=darwin program=helm-fixup ;;
  MINGW* | MSYS* | CYGWIN*) system=windows program=helm-fixup.exe ;;
  *) system=$(uname -s) program=helm-fixup ;;
esac
case $(uname -m) in
  x86_64 | amd64) processor=x64 ;;
  aarch64 | arm64) processor=arm64 ;;
  *) processor=$(uname -m) ;;
esac
archive=helm-fixup-$version-$system-$processor.tar.gz
# An update first runs "git clean -x", which spares only .git. Kept there, the program outlives an update that fails.
if [ -d "$plugin/.git" ]; then store=.git/helm-fixup; else store=dist/plugin; fi

say() { printf 'helm-fixup: %s\n' "$*" >&2; }
fail() {
  say "error: $*"
  exit 1
}
has() { command -v "$1" >/dev/null 2>&1; }

# Helm keeps a plugin whose hook failed, and then refuses to install it again. For a local folder, this is only Helm's link.
finish() {
  status=$?
  if [ -n "$work" ]; then rm -rf "$work"; fi
  if [ "$status" -ne 0 ] && [ "$event" = install ]; then
    rm -rf "$plugin"
    say 'The plugin is not installed.'
  fi
}
trap finish EXIT
trap 'exit 1' HUP INT TERM

# The web address of the clone's own remote. A remote on this machine has none.
repository_address() {
  [ -e "$plugin/.git" ] || return 0
  git -C "$plugin" remote get-url origin 2>/dev/null | sed -E -n '
    s,/+$,,
    s,\.git$,,
    s,^(ssh|git)://([^/]*@)?([^/:]+)(:[0-9]+)?/,https://\3/,
    s,^([^/:]*@)?([^/:]+):/?([^/]),https://\2/\3,
    /^https?:/p'
}

download() {
  if has curl; then
    curl --fail --silent --show-error --location --connect-timeout 20 --output "$2" "$1"
  else
    wget -q -T 20 -O "$2" "$1"
  fi
}

sum_of() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# macOS runs no unsigned program on arm64, and the release is built on Linux.
runs_here() {
  if [ "$system" = darwin ]; then codesign --force --sign - "$1"; fi
  "$1" --version >/dev/null
}

# Sets "missing" to the reason where there is no archive to take. One with a wrong sum is an error, and no reason to build.
take_release() {
  repository=$(repository_address)
  release=$repository/releases/download/v$version
  shown=$(printf %s "$release" | sed 's,://[^/]*@,://,')
  if [ -z "$repository" ]; then
    missing='this copy has no remote with releases'
  elif ! has curl && ! has wget; then
    missing='neither curl nor wget is on PATH to fetch the release'
  elif ! download "$release/SHA256SUMS" "$work/sums"; then
    missing="$shown/SHA256SUMS could not be fetched"
  elif ! wanted=$(awk -v name="$archive" '$2 == name { print $1; found = 1 } END { exit !found }' "$work/sums"); then
    missing="the release has no $archive"
  elif ! download "$release/$archive" "$work/archive"; then
    missing="$shown/$archive could not be fetched"
  else
    found=$(sum_of "$work/archive")
    [ "$found" = "$wanted" ] ||
      fail "$shown/$archive has the SHA-256 sum $found, and SHA256SUMS says $wanted. Nothing of it was run."
    tar -xzf - -C "$work" <"$work/archive"
    if runs_here "$work/helm-fixup/$program"; then
      mkdir "$work/new/bin"
      mv "$work/helm-fixup/$program" "$work/new/bin"
      say "Took $shown/$archive, whose sum is right."
    else
      missing="the program in $archive does not run on this system"
    fi
  fi
}

# It builds in a copy, so that the packages do not stay.
build() {
  [ "$system" != windows ] || fail "$missing. On Windows, install the npm package and run \"helm-fixup install-plugin\"."
  if ! has npm || ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
    fail "$missing, and a build needs Node 20 or later, with npm, on PATH. Install those, or unpack $archive and give its folder to \"helm plugin install\"."
  fi
  say "Building with Node, since $missing."
  mkdir "$work/source"
  for each in package.json package-lock.json tsconfig.json bin scripts src; do cp -R "$plugin/$each" "$work/source"; done
  (
    cd "$work/source" &&
      npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error &&
      npm run --silent prepare
  ) >&2 || fail 'the build with Node failed; npm says why above.'
  mv "$work/source/bin" "$work/source/dist" "$work/new"
}

link_program() { (cd "$plugin" && ln -sf "$store/bin/$program" "$program"); }

if [ -e "$plugin/package.json" ]; then
  if [ -d "$plugin/$store" ]; then link_program; fi
  mkdir -p "$plugin/dist"
  work=$(mktemp -d "$plugin/dist/hook.XXXXXX")
  mkdir "$work/new"
  missing=
  take_release
  if [ -n "$missing" ]; then build; fi
  rm -rf "${plugin:?}/$store"
  mv "$work/new" "$plugin/$store"
  link_program
else
  runs_here "$plugin/$program" || fail "this archive's program does not run on this system, which takes $archive."
fi

# The post-renderer plugin of Helm 4 would stop that Helm 3 from loading any plugin.
if has helm3; then
  say 'helm3 is on PATH, so no post-renderer plugin is added. Under Helm 4, "helm fixup install-plugin" adds it.'
  "$plugin/$program" install-plugin --command-only
else
  "$plugin/$program" install-plugin
fi
