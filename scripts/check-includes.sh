#!/usr/bin/env bash
# Fails if a folder of explorer/ includes one that comes after it in docs/architecture.md.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck disable=SC2016 # the backquotes are Markdown's
mapfile -t folders < <(sed -n '/^## Folders/,/^## One model/s/^| `\([a-z]*\)` |.*/\1/p' docs/architecture.md)
status=0
for path in explorer/*/; do
  folder=$(basename "$path")
  if [[ $folder != include && " ${folders[*]} " != *" $folder "* ]]; then
    echo "$path is not in docs/architecture.md" >&2
    status=1
  fi
done
for i in "${!folders[@]}"; do
  for later in "${folders[@]:i+1}"; do
    if grep -rn "^#include \"$later/" "explorer/${folders[i]}" >&2; then status=1; fi
  done
done
exit "$status"
