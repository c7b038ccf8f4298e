#!/usr/bin/env bash
# Usage: release_test.sh OVERLAP OVERLAP_CLASS
# Releases from a copy of the course that each test may change, and pulls as a student would.
set -u
# shellcheck source=tools/tests/assertions.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../../tools/tests/assertions.sh" || exit 2
programs=("$(readlink -f -- "$1")" "$(readlink -f -- "$2")")
export HOME=$scratch XDG_CONFIG_HOME=$scratch GIT_CONFIG_NOSYSTEM=1
one=labs/01_streams_overlap two=labs/02_sm_placement

# The programs take any folder that this link leads to for their course.
new_course() {
  mkdir -p course built/grading
  tar -C "$source_root" -c --exclude=./build --exclude=./.conda --exclude=./.git \
    --exclude='./solutions/*/traces' . | tar -C course -x
  ln -- "${programs[@]}" built/grading 2>/dev/null || cp -- "${programs[@]}" built/grading
  ln -s ../course built/installed-source
}

overlap() { "$T/built/grading/overlap" "$@"; }
release() { expect 0 overlap handout 'for students' "$@"; }
git_in() { git -C "$1" -c user.name=Ada -c user.email=ada@example.edu "${@:2}"; }
commits() { git -C 'for students' rev-list --count HEAD; }
is_clean() { [[ -z $(git -C 'for students' status --porcelain) ]] || fail "something is not committed"; }

# What the launcher does in a student's clone before it builds.
# shellcheck disable=SC2016 # The inner shell expands it.
enter() {
  expect 0 env root="$T/$1" bash -c 'cd "$root"; source tools/setup.sh; source tools/handout.sh; enter_handout list'
}

test_no_answer_and_no_later_lab() {
  cp course/solutions/01*/lab.cu "course/$one/lab.cu"
  echo 'my secret' | tee course/{"$one/mine.cu","$one/lab.cu~",docs/rubric.md,notes.txt} >/dev/null
  release --labs 1
  is_clean
  cmp "for students/$one/lab.cu" "course/$one/starter.cu" || fail "lab.cu is not the starter"
  git -C 'for students' log --all --patch >history
  lacks history 'my secret'
  git -C 'for students' ls-files >files
  for word in solutions/ /tests/ labs/02 answers.yaml writing-a-lab; do lacks files "$word"; done
  git -C 'for students' ls-files --stage overlap | grep -q ^100755 || fail "./overlap cannot be run"
  has 'for students/README.md' "($one/README.md)"
  lacks 'for students/README.md' @
}

test_no_solution_is_quoted_and_no_link_is_dead() {
  release
  for solution in course/solutions/[0-9]*/; do
    # Its comments are its own, unlike its calls.
    grep -ho '// .\{40,\}' "$solution"*.cu | grep -vFf <(grep -ho '// .*' course/labs/*/starter.cu)
  done >comments
  [[ -s comments ]] || fail "the solutions have no comments to look for"
  ! grep -rFf comments 'for students' || fail "a solution is quoted"
  expect 0 overlap handout first --labs 01
  lacks first/docs/causes.md "$two"
  has first/docs/causes.md "$one"
  has 'for students/docs/causes.md' "$two"
  while IFS=: read -r page target; do
    [[ -e ${page%/*}/${target#](} ]] || fail "$page links to $target"
  done < <(grep -rPo --include='*.md' '\]\([\w./-]*[./][\w./-]*(?=[#)])' first 'for students')
}

test_a_solution_in_place_of_a_starter() {
  cp course/solutions/01*/other.cu "course/$one/starter.cu"
  expect 2 overlap handout out1 --labs 01
  has err 'is a copy of solutions/01_streams_overlap/other.cu'
  ln -sf ../../solutions/01_streams_overlap/other.cu "course/$one/starter.cu"
  expect 2 overlap handout out1 --labs 01
  has err 'is a link'
  [[ ! -e out1 ]] || fail "it wrote a hand-out"
}

test_a_pull_keeps_every_edit() {
  release --labs 01
  for student in committed uncommitted untouched; do git clone -q 'for students' "$student"; done
  sed -i '2s/$/ my work/' {committed,uncommitted}/"$one/lab.cu"
  git_in committed commit -qam 'My work'
  cp "committed/$one/lab.cu" edited
  sed -i '2s/$/ a fix/' "course/$one/starter.cu"
  echo 'Another fix.' >>"course/$one/README.md"
  release --labs 02
  has out 'Labs in the hand-out: 01 02.'
  for student in committed uncommitted untouched; do
    enter "$student"
    expect 0 git_in "$student" pull
    enter "$student"
    has "$student/$one/README.md" 'Another fix.'
    has "$student/$one/starter.cu" 'a fix'
    has "$student/$two/lab.cu" 'lab 02'
  done
  diff --from-file edited {committed,uncommitted}/"$one/lab.cu" || fail "work was lost"
  has "untouched/$one/lab.cu" 'a fix'
  sed -i '2s/$/ and its fix/' "course/$one/starter.cu"
  release
  expect 0 git_in untouched pull
  enter untouched
  has "untouched/$one/lab.cu" 'a fix and its fix'
  enter untouched
  is err ''
}

test_again_brings_only_what_changed() {
  release --labs 01
  release
  has out 'is up to date'
  [[ $(commits) == 1 && ! -e "for students/$two" ]] || fail "it released more"
  rm course/docs/model.md
  release
  [[ $(commits) == 2 && ! -e 'for students/docs/model.md' ]] || fail "a deleted page stayed"
  is_clean
  rm -r "course/$one"
  expect 2 overlap handout 'for students' --labs 02
  has err "students have $one"
}

test_the_instructors_files_stay() {
  release --labs 01
  echo 'Our syllabus' | tee 'for students'/{README.md,syllabus.md} >/dev/null
  git_in 'for students' add .
  git_in 'for students' commit -q --amend --no-edit
  echo 'my secret' | tee -a "for students"/{"$one/lab.cu",staged.txt} >/dev/null
  git_in 'for students' add staged.txt
  mkdir "for students/$two" && echo mine >"for students/$two/lab.h"
  expect 2 overlap handout 'for students' --labs 02
  has err "$two/lab.h is in the way"
  is "for students/$two/lab.h" mine
  [[ $(commits) == 1 && ! -e "for students/$two/lab.cu" ]] || fail "a refusal changed something"
  rm "for students/$two/lab.h"
  release --labs 02
  has out 'README.md has your edits'
  is 'for students/README.md' 'Our syllabus'
  is 'for students/syllabus.md' 'Our syllabus'
  has "for students/$one/lab.cu" 'my secret'
  git -C 'for students' log --all --patch >history
  lacks history 'my secret'
}

test_only_a_new_or_empty_folder_becomes_one() {
  mkdir thesis && echo mine >thesis/README.md
  git init -q project && git_in project commit -q --allow-empty -m Start
  for folder in thesis thesis/README.md project course; do
    expect 2 overlap handout "$folder"
    has err 'is not a hand-out'
  done
  is thesis/README.md mine
  expect 2 overlap handout new --labs 99
  has err 'there is no lab 99'
  git init -q 'for students'
  release --labs 01,03
  has out 'Labs in the hand-out: 01 03.'
}

test_a_failed_commit_is_made_next_time() {
  git init -q 'for students'
  ln -s /bin/false 'for students/.git/hooks/pre-commit'
  expect 2 overlap handout 'for students' --labs 01
  rm 'for students/.git/hooks/pre-commit'
  release --labs 01
  is_clean
}

test_a_file_is_withdrawn_even_if_the_first_commit_fails() {
  release --labs 01
  rm course/examples/tiny_kernels.cu
  ln -s /bin/false 'for students/.git/hooks/pre-commit'
  expect 2 overlap handout 'for students'
  rm 'for students/.git/hooks/pre-commit'
  release
  is_clean
  git -C 'for students' ls-tree -r HEAD >files && lacks files tiny_kernels.cu
}

test_every_lab_has_the_files_that_it_includes() {
  local file name found=0
  echo '// my secret' >"course/$one/mine.h"
  release
  cd 'for students' || exit 2
  while IFS=: read -r file name; do
    name=${name#*\"} && name=${name%\"} && ((++found))
    [[ -f $name || -f ${file%/*}/$name || $name == config.h ]] || fail "$file lacks $name"
  done < <(grep -ro --include='*.cpp' --include='*.h' --include='*.cu' '^#include "[^"]*"' common grading labs)
  ((found > 500)) || fail "only $found includes were looked at"
  [[ ! -e $one/mine.h ]] || fail "a header that nothing includes was handed out"
}

test_commands_that_need_solutions_say_so() {
  release --labs 01
  ln -sfn '../for students' built/installed-source
  for command in 'check --solution' selftest 'handout other'; do
    # shellcheck disable=SC2086 # Words.
    expect 2 overlap $command
    has err 'This is a hand-out'
  done
  expect 2 'for students/overlap' test
  has err 'This is a hand-out'
}

run_tests new_course
