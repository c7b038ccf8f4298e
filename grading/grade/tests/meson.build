foreach name, script : {
  'grading, resuming, late work and appeals': 'grade_test.sh',
  'several batches in one folder of results': 'batches_test.sh',
  'cheats and accidents': 'integrity_test.sh',
  'a whole term': 'term_test.sh',
  'grading on Slurm': 'slurm_test.sh',
}
  test(name, find_program(script), args: overlap, depends: overlap_class, timeout: 600)
endforeach

test(
  'the devices that a class is graded on',
  executable(
    'grade-tests',
    'orders_test.cpp',
    'stations_test.cpp',
    dependencies: [class_tools, doctest_main],
    build_by_default: false,
  ),
)
