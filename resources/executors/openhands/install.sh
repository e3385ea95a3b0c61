# Installs the OpenHands SDK, and a Python for it where there is none that fits. Usage: install.sh FOLDER fetch|install
# `fetch` may have the user's credentials. It only unpacks wheels, and runs none of the agent's code.
set -e
into=$1
cache="$into/cache"

fetch() {
  for each in python3 python3.12 python3.13; do
    [ -n "$python" ] || ! $each -c 'import sys; sys.exit(sys.version_info[1] not in (12, 13))' 2>/dev/null || python=$(command -v $each)
    [ -n "$host" ] || ! $each -c 'import pip' 2>/dev/null || host=$each
  done
  [ -n "$host" ] || { echo 'error: no Python 3 with pip was found' && exit 1; }

  # uv is several times as quick as pip, but must be told pip's settings.
  $host -m pip install --no-input --disable-pip-version-check --no-cache-dir --progress-bar off --no-compile --no-deps \
    --only-binary :all: --upgrade --target "$cache/tools" uv==0.12.21 $([ -n "$python" ] || echo py-rattler==0.30.0)
  setting() { sed -n "s/^$1[-_]url *= *//p" ~/.config/pip/pip.conf; }
  export UV_INDEX_URL="${PIP_INDEX_URL:-$(setting index)}" UV_EXTRA_INDEX_URL="${PIP_EXTRA_INDEX_URL:-$(setting extra-index)}"
  [ -z "$PIP_CERT" ] || export SSL_CERT_FILE="$PIP_CERT"

  if [ -z "$python" ]; then
    echo 'Fetching Python 3.12 from conda-forge'
    PYTHONPATH="$cache/tools" $host get_python.py "$into/conda"
    python="$into/conda/bin/python3.12"
  fi
  "$cache/tools/bin/uv" pip install --system-certs --cache-dir "$cache/uv" --index-strategy unsafe-first-match \
    --python "$python" --target "$into/lib" --no-deps --only-binary :all: --requirements requirements.txt

  cat >"$into/python" <<END
#!/bin/sh
export PYTHONPATH='$into/lib' LITELLM_LOCAL_MODEL_COST_MAP=True OPENHANDS_SUPPRESS_BANNER=1 LOG_LEVEL=ERROR PYTHONWARNINGS=ignore
exec '$python' -S "\$@"
END
  chmod +x "$into/python"
}

[ -x "$into/python" ] || fetch
[ "$2" = install ] || exit 0
# Proves the install, and compiles just the modules that a run imports.
echo 'Compiling'
PYTHONDONTWRITEBYTECODE= "$into/python" -c 'import gc; gc.disable(); import openhands.tools.glob.impl, openhands.tools.grep.impl, openhands.tools.file_editor.impl, openai.resources'
