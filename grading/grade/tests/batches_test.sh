#!/usr/bin/env bash
# Several batches in one folder of results: none may undo another, or split a student in two.
set -u
# shellcheck source=grading/grade/tests/classes.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/classes.sh"

from_windows() { printf '\xef\xbb\xbf' && sed 's/$/\r/'; }

test_line_ends_make_no_file_new() {
  solution 01 | hand_in week1 ada 01
  mistaken | hand_in week1 bo 01
  grade 0 week1 --labs 1
  starter 01 | from_windows | hand_in late ada 01
  mistaken | from_windows | hand_in late bo 01
  grade 0 late --late && scores ada 10 && has_runs 2
  [[ $(cell bo late) == no ]] || fail "the same file made bo late"
}

test_an_old_batch_is_known_when_a_new_one_has_its_name() {
  mistaken | hand_in download ada 01
  grade 0 download --labs 1
  mv download week1
  solution 01 | hand_in download ada 01
  grade 0 download && scores ada 10
  grade 0 week1 --student ada && scores ada 10
}

test_a_mended_copy_of_a_batch_undoes_no_late_work() {
  mistaken | hand_in week1 ada 01
  mkdir week1/{bo,cy} && echo corrupt | tee week1/{bo,cy}/labs.zip >/dev/null
  solution 01 | hand_in late ada 01
  solution 01 | hand_in late bo 01
  grade 3 week1 --labs 1 && grade 3 late --late
  cp -r week1 mended && mistaken | hand_in mended cy 01
  grade 0 mended && scores ada 10 && scores bo 10 && scores cy 8
  has results/summary.html 'it came before, as attempt 1'
}

test_a_student_can_go_back_to_an_earlier_file() {
  mistaken | hand_in first ada 01
  solution 01 | hand_in second ada 01
  grade 0 first --labs 1 && grade 0 second && scores ada 10
  local student
  for student in ada bo cy; do mistaken | hand_in third "$student" 01; done
  grade 0 third && scores ada 8
  solution 01 | hand_in late ada 01
  grade 0 late --late && scores ada 10
}

test_last_weeks_draft_does_not_replace_this_weeks_file() {
  mistaken | hand_in week1 ada 01
  { starter 02 && echo '// Begun.'; } | hand_in week1 ada 02
  solution 02 | hand_in week2 ada 02
  grade 0 week1 --labs 1 && grade 0 week2 --labs 2 && scores ada 16
  grade 2 week1 --student ada && has err 'labs 01 02' && has err '--labs'
  grade 0 week1 --labs 1 --student ada && scores ada 16
  solution 01 | hand_in late ada 01
  grade 0 late --late && scores ada 18
}

test_a_lab_keeps_its_column_in_a_new_export() {
  printf '%s\n' 'Student,ID,SIS Login ID,Section,Lab 1 (1),Homework A (2),Homework B (3)' \
    'Points Possible,,,,5,100,40' '"Park, Ada",11,ada,A,,,' >gradebook.csv
  mistaken | hand_in week1 ada 01
  solution 02 | hand_in week2 ada 02
  grade 0 week1 --labs 1 --roster gradebook.csv --column '1=Homework A'
  grade 0 week1 --roster gradebook.csv && has results/canvas.csv 'ada,A,80'
  grade 0 week2 --labs 2 --roster gradebook.csv --column '2=Homework B'
  has results/canvas.csv 'ada,A,80,40' && lacks results/canvas.csv 'Lab 1'
  grade 0 week1 --column '1=Lab 1' && has results/canvas.csv 'ada,A,4,40'
  printf '%s\n' Login,Group 'ada,Team A' >groups.csv
  grade 0 week1 --labs 1 --roster groups.csv && has results/canvas.csv 'Homework B'
}

test_the_groups_of_an_old_worksheet_do_not_come_back() {
  printf '%s\n' 'Identifier,Login,Group,Grade,Maximum Grade' 'Participant 1,ada,Red,,10' \
    'Participant 2,bo,Red,,10' 'Participant 3,cy,Blue,,10' >worksheet.csv
  printf '%s\n' Login,Group ada,Red bo,Blue cy,Red >groups.csv
  mistaken | hand_in week1 Red_11_assignsubmission_file 01
  solution 02 | hand_in week2 Red_11_assignsubmission_file 02
  grade 0 week1 --labs 1 --roster worksheet.csv && grade 0 week2 --labs 2 --roster groups.csv
  grade 0 week2 --labs 2 && scores ada 16 && scores bo 8 && scores cy 8
}

test_the_results_are_private_and_displace_nothing() {
  mistaken | hand_in week1 ada 01
  mkdir -m 755 results && echo mine >results/canvas.csv
  grade 2 week1 --labs 1 && has err canvas.csv && is results/canvas.csv mine
  mv results/{canvas,mine}.csv
  grade 2 week1 --labs 1 && has err 'other users can read it'
  rm results/mine.csv
  grade 0 week1 --labs 1
  [[ $(stat -c %a results) == 700 ]] || fail "others can read the results"
}

test_a_note_goes_when_its_cause_has() {
  mkdir -p week1/ada && echo essay >week1/ada/report.pdf
  printf '%s\n' Login bo >roster.csv
  grade 0 week1 --labs 1 --roster roster.csv
  has results/students/ada/feedback.html 'No file for' && has results/summary.html 'not be matched'
  mistaken | hand_in late ada 01
  echo ada >>roster.csv
  grade 0 late --roster roster.csv
  lacks results/students/ada/feedback.html 'No file for' && lacks results/summary.html 'not be matched'
}

test_regrade_learns_who_is_who_from_a_roster() {
  printf '%s\n' 'Student,ID,SIS Login ID,Section,Lab 1 (1)' 'Points Possible,,,,100' \
    '"Park, Ada",11,ada,A,' '"Lind, Bo",12,bo,A,' >gradebook.csv
  mistaken | hand_in week1 ada 01
  grade 0 week1 --labs 1
  expect 0 "$overlap" regrade results --roster gradebook.csv
  has results/canvas.csv '11,ada,A,80' && scores bo 0 && has_runs 1
}

# worksheet NUMBER NUMBER: in German, for two namesakes.
worksheet() {
  echo 'ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)'
  printf 'Teilnehmer/in%s,Wei Li,%s@example.edu,,"100,00",-\n' "$1" one "$2" two
}

test_moodles_numbers_for_an_earlier_assignment_are_remembered() {
  worksheet 101 102 >first.csv && worksheet 201 202 >second.csv
  mistaken | hand_in week1 'Wei Li_101_assignsubmission_file' 01
  solution 02 | hand_in week2 'Wei Li_201_assignsubmission_file' 02
  solution 01 | hand_in late 'Wei Li_101_assignsubmission_file' 01
  grade 0 week1 --labs 1 --roster first.csv && grade 0 week2 --labs 2 --roster second.csv
  grade 0 late --labs 1 --late && scores 'Wei Li_101' 18
  [[ $(wc -l <results/grades.csv) == 3 ]] || fail "a student has two rows"
  has results/moodle.csv 'in201,Wei Li,one@example.edu,100,'
  grade 0 late --labs 1 --roster first.csv
  has results/moodle.csv 'in101,Wei Li,one@example.edu,100,'
}

run_tests true
