# Installs OpenCode and the ripgrep that it searches with. Usage: install.sh FOLDER VERSION fetch|install
# Each is one program in one npm archive, checked against its hash. No script of theirs runs.
set -e
into=$1
case $(uname -m) in
x86_64)
  opencode="opencode-linux-x64-baseline@$2 f6403eb2ddd75ed09730fc797f72ddd6ed7dba81d33b6bb606db7c6b672a849e0622a55b0f59972debe3dcb1c5126b6e42814693e52cb469e5dfcb02a978f9b1"
  rg="@vscode/ripgrep-linux-x64@1.18.0 990ddb56b5299c3dafb3b413d2f5fdd0bb7472752ae3aeee16d124b4876c249996dbde91a1250b446a968331b500ac720693430fa97864ee2a29fe928320b6dd"
  ;;
aarch64)
  opencode="opencode-linux-arm64@$2 bb61c5448eafd6734c54a895df8027f17ac607125e67e442836b58bb74aa9463832aa2acaf946811b697d6d9ec7c66feac44e1f402555fd912f1d4995cfb9fb0"
  rg="@vscode/ripgrep-linux-arm64@1.18.0 950ff9cd31bef94d04dc8855812e043d34e7fd4e2892771a44c33918e15f398672c12e27b83df51a19076cd6250e4e42b830baf3e858274fde41ec822890c0fa"
  ;;
*) echo "error: there is no build for $(uname -m)" && exit 1 ;;
esac
step=$3

get() {
  cache="$into/cache/$1"
  mkdir -p "$cache"
  echo "Fetching $2"
  ls "$cache"/*.tgz >/dev/null 2>&1 || npm pack --ignore-scripts --loglevel=error --pack-destination "$cache" "$2"
  [ "$step" = install ] || return 0
  [ "$(cat "$cache"/*.tgz | sha512sum)" = "$3  -" ] || { echo "error: $2 is not the pinned archive" && exit 1; }
  tar -xzf "$cache"/*.tgz -C "$into" --strip-components=1 "package/bin/$1"
  "$into/bin/$1" --version
}

get opencode $opencode
get rg $rg
