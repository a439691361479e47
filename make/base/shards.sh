#!/bin/bash
# shards.sh FOLDER COUNT COMMAND INPUTS [LAUNCHER...]
#
# Hands the launcher each shard that is not done, and leaves its output in FOLDER/I.done. COMMAND sees
# "$shard" (I/COUNT) and "$part" (FOLDER/I). Shards count as done only for the same text of INPUTS.
set -euo pipefail

folder=$1 count=$2 command=$3 key="$2 $3 $4"
shift 4
[[ $folder = /* ]] || folder=$PWD/$folder

[[ -e $folder/key && $(< "$folder/key") = "$key" ]] || rm -rf "$folder"
mkdir -p "$folder"
echo "$key" > "$folder/key"

# A remote shell starts elsewhere, and must find the same tools, models and cache. No secret is stored.
{
  echo 'set -eo pipefail'
  printf 'cd %q\n' "$PWD"
  for name in PATH HOME XDG_CACHE_HOME HF_HOME HF_HUB_CACHE HF_HUB_OFFLINE; do
    [[ -z ${!name:-} ]] || printf 'export %s=%q\n' "$name" "${!name}"
  done
  cat << END
shard=\$1/$count part=$(printf %q "$folder")/\$1
draft=\$part.\$HOSTNAME.\$\$
{ $command; } > "\$draft"
mv "\$draft" "\$part.done"
END
} > "$folder/job.sh"

undone() {
  for ((shard = 1; shard <= count; shard++)); do
    [[ -e $folder/$shard.done ]] || echo $shard
  done
}

# GNU parallel shares a list out among its machines. Any other launcher starts one command.
case ${1:-} in
  parallel | */parallel) set -- "$@" --quote ;;
  *) set -- xargs -n 1 -P "$count" "$@" ;;
esac

# The outputs say what is done: a launcher may also succeed without having run anything.
[[ -z $(undone) ]] || undone | "$@" bash "$folder/job.sh" >&2 || true
if [[ $(undone) ]]; then
  echo "of $count shards, these did not finish: $(undone | xargs). Run make again to repeat only them." >&2
  exit 1
fi
