# In a coverage run, Go starts its test binaries through this script. Each wanted test of the package gets a process
# of its own, since a panic leaves no profile. What a run of no test counts is start-up, and is taken off.
here=${0%/*}
folder=${PWD#"$UNDERSTUDY_WORK"}
folder=${folder#/}
profile=$here/profile.$$

run() {
  pattern=$1
  shift
  rm -f "$profile"
  "$@" "-test.run=$pattern" "-test.coverprofile=$profile" "-test.timeout=${UNDERSTUDY_TEST_SECONDS}s" </dev/null >/dev/null 2>&1
}

case $1 in *.test) ;; *) exec "$@" ;; esac
for word; do
  shift
  # In that folder, the counts of all runs would add up.
  case $word in -test.gocoverdir=*) ;; *) set -- "$@" "$word" ;; esac
done
awk -F '\t' -v folder="${folder:-.}" '$1 == folder { print $2 }' "$here/wanted-go" | while read -r test; do
  [ -e "$profile.start" ] || { run '^$' "$@"; mv "$profile" "$profile.start"; }
  run "$test" "$@"
  # A block reads `path:line.column,line.column statements count`.
  awk 'NR == FNR { start[$1] += $3; next } $3 > start[$1] && match($1, /:[0-9.,]+$/) {
    split(substr($1, RSTART + 1), at, /[.,]/)
    for (line = at[1]; line <= at[3]; line++) { print substr($1, 1, RSTART) line; fflush() }
  }' "$profile.start" "$profile" >>"$here/executed"
done
exit 0
