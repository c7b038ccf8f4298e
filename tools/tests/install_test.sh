#!/usr/bin/env bash
# Usage: install_test.sh BUILD_FOLDER
# Installs the last commit as a user would, deletes the sources, and uses what is left. It builds
# the course three times, which is quick only with ccache.
set -u
# shellcheck source=tools/tests/assertions.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/assertions.sh" || exit 2
build=$(readlink -f -- "$1")
read -r -a options <<<"${OVERLAP_MESON_ARGS-}"
one=01_streams_overlap

if [[ ! -e $source_root/.git ]]; then
  echo "These tests need a git checkout."
  exit 77
fi

as_user() {
  local become=()
  ((EUID != 0)) || become=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  "${become[@]}" env -u XDG_CACHE_HOME -u XDG_CONFIG_HOME "HOME=$T/home" "$@"
}

# With nothing of the launcher's environment.
overlap() { as_user env -u LD_LIBRARY_PATH -u CUDA_PATH CUDA_VISIBLE_DEVICES= "$T/my prefix/bin/overlap" "$@"; }

prefix_listing() { find "$T/my prefix" -printf '%p %s %T@\n' | sort; }

new_home() { chmod 755 "$scratch" && mkdir home 'my sources'; }

install_and_use() {
  mkdir -p "home/class/"{ada,bo}"/labs/$one"
  cp "my sources/solutions/$one/lab.cu" "home/class/ada/labs/$one"
  cp "my sources/labs/$one/lab.cu" "home/class/bo/labs/$one"
  cp 'my sources/examples/traces/memset_between_streams.jsonl' home
  echo '// my secret' >>"my sources/labs/$one/lab.cu"
  expect 0 meson setup "${options[@]}" --prefix "$T/my prefix" 'my sources/build' 'my sources'
  expect 0 ninja -C 'my sources/build' -j "$(nproc)"
  ((EUID != 0)) || chown -R nobody: .
  expect 0 as_user meson install -C 'my sources/build' --no-rebuild
  rm -r 'my sources'
  ! grep -rlx '// my secret' 'my prefix' || fail "an edited lab.cu was installed"
  prefix_listing >before

  cd home || exit 2
  expect 0 overlap check 01 --solution
  has out 'Lab 01: 10/10'
  expect 1 overlap check 01
  has err 'overlap reset 01'
  expect 0 overlap reset 01
  expect 1 overlap check 01
  has out 'my prefix/share/overlap/docs/causes.md#default-stream' && has out 'Hint: overlap hint'
  cp "class/ada/labs/$one/lab.cu" "labs/$one"
  (cd "labs/$one" && expect 0 overlap watch 01) || exit
  expect 0 overlap list
  has out 'pass (modelled)'
  expect 0 overlap explain --html page.html memset_between_streams.jsonl
  has out default-stream
  expect 0 overlap demo saturation
  expect 0 overlap handout 'for students' --labs 01
  expect 0 overlap grade class --out results --labs 01 --device model
  expect 0 overlap regrade results
  [[ $(score_of ada) == 10 && $(score_of bo) == 0 ]] || fail "wrong grades: $(<results/grades.csv)"
  prefix_listing | diff "$T/before" - || fail "something was written into the prefix"
}

score_of() { grep -m 1 -Po '"score": \K\d+' "results/students/$1/result.json"; }

test_from_an_archive() {
  expect 0 meson dist -C "$build" --no-tests --allow-dirty --formats gztar
  tar -C 'my sources' --strip-components=1 -xf "$(sed -n 's/^Created //p' out)" || fail "no archive"
  install_and_use
}

test_from_a_git_url_and_its_handout() {
  expect 0 git clone --quiet "file://$source_root" 'my sources'
  install_and_use
  expect 0 as_user git clone --quiet 'for students' "a student's clone"
  expect 0 overlap handout 'for students' --labs 03
  rm -r "$T/my prefix"
  expect 1 "a student's clone/overlap" check 01 --device model
  has out 'Lab 01: 0/10'
  cp "class/ada/labs/$one/lab.cu" "a student's clone/labs/$one"
  expect 0 as_user git -C "a student's clone" pull
  expect 1 "a student's clone/overlap" check 03 01 --device model
  has out 'Lab 01: 10/10'
  has out 'Lab 03: 0/10'
  expect 0 "a student's clone/overlap" submit
}

run_tests new_home
