# Go and Cargo start their test binaries through this script. It adds each one's whole output to the report, which
# the check's own output, cut to a few kilobytes, could not hold.
runner=$1
shift
case "$runner:$1" in
  go:*.test) suite=$PWD ;;
  cargo:*/deps/*) suite=$(basename "$1" | sed 's/-[0-9a-f]*$//') ;;
  *) exec "$@" ;;
esac
[ -n "$UNDERSTUDY_REPORT" ] || exec "$@"
report=$UNDERSTUDY_REPORT.text
unset UNDERSTUDY_REPORT

# Since Go 1.20 the test binary can mark its own lines, which tells them from what the code prints.
if [ "$runner" = go ]; then
  if grep -q test2json "$1"; then set -- "$@" -test.v=test2json; else set -- "$@" -test.v; fi
fi
# Quiet Rust tests print a dot for a name.
if [ "$runner" = cargo ]; then
  for word; do
    shift
    case $word in -q | --quiet) ;; *) set -- "$@" "$word" ;; esac
  done
fi

output=$report.$$
"$@" >"$output" 2>&1
status=$?
tr -d '\026' <"$output"
# Packages are tested side by side.
until mkdir "$report.lock" 2>/dev/null; do sleep 0.05; done
{ printf '\n\036%s %s\n' "$runner" "$suite"; cat "$output"; } >>"$report"
rmdir "$report.lock"
rm "$output"
exit $status
