# Once preloaded, it answers to the real driver's name.
old_driver = shared_module(
  'old_driver',
  'old_driver.cpp',
  link_args: '-Wl,-soname,libcuda.so.1',
  build_by_default: false,
)

test(
  'the runner and the commands',
  executable(
    'grading-tests',
    'check_test.cpp',
    'commands_test.cpp',
    'damaged_trace_test.cpp',
    'explain_test.cpp',
    'loaded_host_test.cpp',
    'runner_test.cpp',
    'timeline_test.cpp',
    dependencies: [grading, doctest_main],
    build_by_default: false,
  ),
  env: {'OVERLAP': overlap.full_path(), 'OLD_DRIVER': old_driver.full_path()},
  depends: lab_targets + [overlap, old_driver],
  workdir: meson.project_source_root(),
  timeout: 900,
)
test(
  'interrupts, and commands at once',
  find_program('interrupt_test.sh'),
  args: overlap,
  depends: lab_targets + overlap_class,
  timeout: 300,
)

# Each compiles on every core already.
whole_course = {'depends': lab_targets, 'is_parallel': false, 'timeout': 1800}
selftest = find_program('selftest_test.sh')
test('selftest on traces from an H100', overlap, args: ['selftest', '--recorded'], kwargs: whole_course)
test('selftest on the model', selftest, args: [overlap, '--model', 'h100'], kwargs: whole_course)
foreach profile, environment : profile_environment
  test(
    'solutions and starters on the model of ' + profile,
    selftest,
    args: [overlap, '--model', profile, '--only', 'solution,correct,starter', '--repeat', '3'],
    kwargs: whole_course,
  )
endforeach
