#!/bin/sh
# Gathers one host's Hadoop and system-call logs, with its zone, clock and their hashes, for "spoor ingest".
# It writes only in the present folder, which needs room for the logs twice over.
set -eu
umask 077

usage() {
  echo "usage: sh collect.sh [-r ROOT] [PATH...]
  PATH     a further file or folder to take, from its first slash
  -r ROOT  collect from a disk image mounted at ROOT" >&2
  exit 2
}

root=
while getopts r: option; do
  case $option in
    r) root=$(cd "$OPTARG" && pwd -P) && root=${root%/} ;;
    *) usage ;;
  esac
done
shift $((OPTIND - 1))
for path; do case $path in /*) ;; *) usage ;; esac; done

if [ "$root" ]; then host=$(cat "$root/etc/hostname" 2>/dev/null || basename "$root"); else host=$(uname -n); fi
host=$(printf %s "$host" | tr -c 'A-Za-z0-9._-' _)
name=$host-$(date -u +%Y%m%dT%H%M%SZ)
work=$(pwd -P)/$name
out=$work/$host
mkdir "$work" "$out"
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

# Takes files by their paths on the host. Logs grow as they are read, so it is the copies that are hashed.
take() {
  for each; do
    [ -e "$each" ] || continue
    # shellcheck disable=SC2016 # The inner shell expands these.
    find -H "$each" -path "$work" -prune -o -type f ! -name 'blk_*' ! -name '*.keytab' ! -name '*.j*ks' -exec sh -c '
      root=$1 out=$2; shift 2
      for file; do
        copy=$out${file#"$root"}
        [ -e "$copy" ] || { mkdir -p "${copy%/*}" && cp -p "$file" "$copy"; } || echo "${file#"$root"}"
      done' sh "$root" "$out" {} + >>"$work/missed" || echo "${each#"$root"}" >>"$work/missed"
  done
}

# The local folders that a property of the site files names.
folders() {
  find "$out" -name '*-site.xml' -exec cat {} + | tr -d '\r\n' |
    awk -v RS='<' -v key="$1" '/^name>/ { wanted = $0 ~ "^name>[ \t]*(" key ")[ \t]*$" } wanted && sub(/^value>/, "")' |
    tr , '\n' | sed -n 's|^[[:space:]]*||; s|[[:space:]]*$||; s|^file:/*|/|; \|^/|p'
}

# Ingest sees only what is inside a gzip, bzip2, xz or zstd file, and must not take that for a change.
compressed_hashes() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  find "$out" -type f -exec sh -c 'for file; do
    case $(od -An -tx1 -N3 "$file" | tr -d " ") in 1f8b* | 425a68 | fd377a | 28b52f) sha256sum <"$file" | cut -c1-64 ;; esac
  done' sh {} +
}

zone() {
  link=$(readlink "$root/etc/localtime" || :)
  case $link in
    */zoneinfo/*) echo "${link#*/zoneinfo/}" | sed 's|^posix/||' ;;
    *) cat "$root/etc/timezone" 2>/dev/null || sed -n 's/^ZONE="*\([^"]*\).*/\1/p' "$root/etc/sysconfig/clock" 2>/dev/null || : ;;
  esac
}

# A daemon that was given a zone of its own does not write the host's.
has_own_zone() {
  grep -qsE '^[^#]*(user\.timezone|TZ)=' "$root"/etc/hadoop/*-env.sh "$conf"/*-env.sh && return
  [ -z "$root" ] && ps -A -o args | awk '/[j]ava.*-Duser\.timezone=/ { found = 1 } END { exit !found }'
}

: >"$work/missed"
conf=$root${HADOOP_CONF_DIR:-/etc/hadoop/conf}
for folder in "$root/etc/hadoop" "$conf"; do
  for file in core-site.xml hdfs-site.xml yarn-site.xml mapred-site.xml httpfs-site.xml log4j.properties; do
    take "$folder/$file"
  done
done
take "$root/etc/hosts" "$root/etc/passwd" "$root/etc/group" "$root/etc/krb5.conf" "$root"/var/log/hadoop* "$root/var/log/audit" "$root"/var/log/progger* "$root/etc/audit/audit.rules"
take "$root/var/log/hive" "$root"/var/log/impala*/lineage
[ -z "${HADOOP_LOG_DIR:-}" ] || take "$root$HADOOP_LOG_DIR"
for log in "$root"/var/log/messages* "$root"/var/log/kern.log*; do
  if [ -f "$log" ] && gzip -dcf <"$log" | grep -q Progger:; then take "$log"; fi
done
folders 'dfs[.](namenode[.](name|edits)|journalnode[.]edits)[.]dir|yarn[.]nodemanager[.]log-dirs' >"$work/folders"
while IFS= read -r folder; do take "$root$folder"; done <"$work/folders"
for path; do
  [ -e "$root$path" ] || echo "$path" >>"$work/missed"
  take "$root$path"
done

{
  echo "# spoor-collection: 1"
  echo "# host: $host"
  if has_own_zone; then echo "# host zone, which a daemon overrides: $(zone)"; else echo "# zone: $(zone)"; fi
  if [ -z "$root" ]; then
    echo "# clock: $(date '+%Y-%m-%dT%H:%M:%S%z')"
    { chronyc -n tracking || ntpq -pn || timedatectl show; } 2>/dev/null | sed 's/^/# time source: /'
  fi
  echo "# collected by: $(id -un)"
  sort -u "$work/missed" | sed 's/^/# missed: /'
  compressed_hashes | sed 's/^/# compressed: /'
  (cd "$out" && find . -type f -exec sha256sum {} +)
} >"$work/manifest"
mv "$work/manifest" "$out/spoor-collection.txt"

(cd "$work" && tar -cf "$name.tar" "./$host" && gzip "$name.tar" && mv "$name.tar.gz" ..)
sha256sum "$name.tar.gz"
if [ -s "$work/missed" ]; then
  echo "These could not be read, or not in full. Check them, and run this as root:" >&2
  sort -u "$work/missed" >&2
  exit 1
fi
