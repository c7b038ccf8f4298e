#!/usr/bin/env bash
# Four weeks of a course, from the first release to the last export. Nothing may get lost.
set -u
# shellcheck source=grading/grade/tests/classes.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/classes.sh"
export GIT_CONFIG_GLOBAL=/dev/null
export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid

readonly kLab1=labs/01_streams_overlap kLab2=labs/02_sm_placement

# submit STUDENT FILE: from the student's clone, which borrows the instructor's build.
submit() {
  mkdir -p -- "$1/build" "${2%/*}"
  cp -al course/build/{common,grading,labs} "$1/build"
  expect 0 "$1/build/grading/overlap" submit --out "$2"
  rm -rf -- "${1:?}/build"
}

canvas_row() { tr -d '\r' <results/canvas.csv | grep -F ",$1," | grep -o '[^,]*,[^,]*$'; }
uploads() { [[ $(canvas_row "$1") == "$2" ]] || fail "Canvas gets $(canvas_row "$1") for $1, not $2"; }

test_a_whole_term() {
  use_a_copy_of_the_course
  printf '%s\n' 'Student,ID,SIS Login ID,Section,Lab 1 (501),Lab 2 (502)' 'Points Possible,,,,100,40' \
    '"Park, Ada",11,ada,A,,' '"Lind, Bo",12,bo,A,,' '"Roy, Cy",13,cy,A,,' >gradebook.csv

  # Week 1: lab 01 is released, and two students work on it.
  expect 0 "$overlap" handout release --labs 1
  git clone -q release ada && git clone -q release bo
  solution 01 >"ada/$kLab1/lab.cu" && git -C ada commit -qam 'Lab 1'
  mistaken >"bo/$kLab1/lab.cu"

  # Week 2: lab 02, with a fix to lab 01.
  echo '// A fix.' | tee -a "course/$kLab1"/{starter.cu,lab.cu} >>"course/$kLab1/README.md"
  expect 0 "$overlap" handout release --labs 2
  expect 0 git -C ada pull --no-rebase --no-edit && expect 0 git -C bo pull
  solution 01 | cmp -s - "ada/$kLab1/lab.cu" || fail "ada's edit is lost"
  mistaken | cmp -s - "bo/$kLab1/lab.cu" || fail "bo's edit is lost"
  has "bo/$kLab1/README.md" 'A fix.'
  solution 02 >"ada/$kLab2/lab.cu"

  # Week 3: the deadline.
  submit ada download/parkada_11_901_labs.zip
  submit bo download/lindbo_12_902_labs.zip
  grade 0 download --labs 1 2 --roster gradebook.csv
  uploads 11 100,40 && uploads 12 80,0 && uploads 13 ,

  # Cy's cells may get an entry on Canvas, which no upload from the old export may erase.
  expect 0 "$overlap" regrade results && has out 'regrade --roster'
  uploads 11 100,40 && lacks results/canvas.csv Roy
  sed 's/cy,A,,/cy,A,,EX/' gradebook.csv >newer.csv
  expect 0 "$overlap" regrade results --roster newer.csv && uploads 13 ,EX
  expect 2 "$overlap" regrade results --roster "course/$kLab1/lab.cu" && uploads 13 ,EX
  expect 0 "$overlap" regrade results --roster gradebook.csv

  # Week 4: late work, an appeal, and a task that should have counted for more.
  git clone -q release cy && mistaken >"cy/$kLab1/lab.cu"
  submit cy late/roycy_LATE_13_903_labs.zip
  grade 0 late
  uploads 11 100,40 && uploads 12 80,0 && uploads 13 80,0
  echo 'bo,1.2,1,Only the stream index is wrong' >>results/overrides.csv
  sed -i '0,/points: 2/s//points: 12/' "course/$kLab1/lab.yaml"
  expect 0 "$overlap" regrade results
  uploads 11 100,40 && uploads 12 95,0 && uploads 13 90,0
  [[ $(grep -c ', lab 01: ' out) == 3 ]] || fail "not every changed score is listed"
  [[ $(grep -l '"late": true' results/students/*/result.json) == *cy* ]] || fail "only cy is late"
  grade 0 download && uploads 12 95,0 && uploads 13 90,0 && has_runs 6

  # A new clone has lab 01's first starter, which must not take the place of the finished file.
  mkdir clones && git clone -q release clones/ada
  grade 0 clones && uploads 11 100,40 && has_runs 6
}

run_tests true
