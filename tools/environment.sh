# Installs the pinned environments on first use. Each lives outside the checkout, in a folder named
# after the file that describes it, so checkouts share it and a changed pin gets a fresh one.

cache=${DREMLIN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dremlin}

fingerprint() { cat "$@" | cksum | cut -d' ' -f1; }

# create_conda_prefix FILE PREFIX
create_conda_prefix() {
  local installer
  for installer in micromamba mamba conda; do
    if command -v "$installer" >/dev/null; then
      # shellcheck disable=SC2046
      "$installer" create --yes --quiet --prefix "$2" --override-channels --channel conda-forge \
        $(sed -n '/^dependencies:/,$s/^  - //p' "$1")
      return
    fi
  done
  python3 -m pip install --quiet --target "$cache/rattler" py-rattler==0.30.0 &&
    PYTHONPATH=$cache/rattler python3 "$root/tools/install_with_rattler.py" "$1" "$2" && return
  echo 'Could not install the toolchain. Run this line, then try again:' >&2
  echo '  "${SHELL}" <(curl -L https://micro.mamba.pm/install.sh)' >&2
  return 1
}

# install_once FOLDER COMMAND...: runs the command unless it has already completed for the folder.
install_once() {
  local folder=$1
  [[ -e $folder/.installed ]] && return
  echo "Installing into $folder" >&2
  rm -rf "$folder"
  mkdir -p "$cache"
  "${@:2}" >&2
  touch "$folder/.installed"
}

install_toolchain() {
  create_conda_prefix "$root/environment.yml" "$toolchain"
  "$toolchain/bin/python" "$root/tools/fetch_duckdb_headers.py" "$toolchain/include"
}

use_toolchain() {
  toolchain=$cache/toolchain-$(fingerprint "$root/environment.yml")
  install_once "$toolchain" install_toolchain
  export PATH=$toolchain/bin:$PATH
  s2_prefix=$cache/s2-$(fingerprint "$root/geography-environment.yml")
  install_once "$s2_prefix" create_conda_prefix "$root/geography-environment.yml" "$s2_prefix"
}

install_python() {
  "$toolchain/bin/python" -m venv "$1"
  "$1/bin/pip" install --quiet --no-compile --requirement "$2/requirements.txt"
  [[ ! -e $2/requirements-no-deps.txt ]] ||
    "$1/bin/pip" install --quiet --no-deps --requirement "$2/requirements-no-deps.txt"
}

# use_python FOLDER: puts a Python with FOLDER/requirements.txt first on the path. The packages of
# FOLDER/requirements-no-deps.txt are added without their own dependencies.
use_python() {
  use_toolchain
  local folder
  folder=$cache/python-${1//\//-}-$(fingerprint "$root/$1"/requirements*.txt "$root/environment.yml")
  install_once "$folder" install_python "$folder" "$root/$1"
  export PATH=$folder/bin:$PATH
}

install_node_packages() {
  mkdir -p "$1"
  cp "$2/package.json" "$2/package-lock.json" "$1"
  (cd "$1" && npm ci --ignore-scripts --loglevel=error)
}

# use_node_packages FOLDER: puts the programs of FOLDER/package-lock.json first on the path.
use_node_packages() {
  use_toolchain
  local folder
  folder=$cache/node-${1//\//-}-$(fingerprint "$root/$1/package-lock.json")
  install_once "$folder" install_node_packages "$folder" "$root/$1"
  export PATH=$folder/node_modules/.bin:$PATH
}

# Puts bq, gsutil and gcloud first on the path.
use_cloud_sdk() {
  local file=$root/tests/clients/cloud-sdk-environment.yml
  local folder
  folder=$cache/cloud-sdk-$(fingerprint "$file")
  install_once "$folder" create_conda_prefix "$file" "$folder"
  export PATH=$folder/bin:$PATH
}

install_conda_folder() {
  create_conda_prefix "$2/environment.yml" "$1"
  [[ -f $2/requirements.txt ]] || return 0
  "$1/bin/pip" install --quiet --no-compile --requirement "$2/requirements.txt"
}

# use_conda FOLDER: puts the programs of FOLDER/environment.yml first on the path. Its Python, if
# it has one, gets FOLDER/requirements.txt.
use_conda() {
  local files=("$root/$1/environment.yml")
  [[ ! -f $root/$1/requirements.txt ]] || files+=("$root/$1/requirements.txt")
  local folder
  folder=$cache/conda-${1//\//-}-$(fingerprint "${files[@]}")
  install_once "$folder" install_conda_folder "$folder" "$root/$1"
  export PATH=$folder/bin:$PATH
}

# Names the browser for the console's tests: the system's, which root installs where there is apt.
# Failing that, DREMLIN_CHROMIUM is empty and Playwright downloads its own.
use_chromium() {
  [[ -n ${DREMLIN_CHROMIUM:-} ]] && return
  if ! command -v chromium >/dev/null && [[ $EUID == 0 ]] && command -v apt-get >/dev/null; then
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
      chromium fonts-dejavu-core >/dev/null
  fi
  DREMLIN_CHROMIUM=$(command -v chromium) ||
    "$root/console/node_modules/.bin/playwright" install --only-shell chromium
  export DREMLIN_CHROMIUM
}
