lab_flags = nvcc_flags + host_compiler
if 'address' in get_option('b_sanitize')
  # Or else the linker drops libc, and then misses functions that ASan also defines.
  lab_flags += '-Xlinker=--no-as-needed'
endif
configure_file(
  input: 'runner/config.h.in',
  output: 'config.h',
  configuration: {
    'SOURCE_DIR': meson.project_source_root(),
    'BUILD_DIR': meson.project_build_root(),
    'NVCC': nvcc_program.full_path(),
    'ADDR2LINE': find_program('addr2line').full_path(),
    'NVCC_FLAGS': '"' + '", "'.join(lab_flags) + '"',
    'ARCHITECTURES': ', '.join(architectures),
  },
)

worker_library = static_library(
  'overlap_worker',
  'worker/last_words.cpp',
  'worker/main.cpp',
  dependencies: [gpu, trace],
)
workers = []
foreach name, runtime : {'overlap-worker': [], 'overlap-model-worker': [model]}
  workers += executable(
    name,
    link_whole: worker_library,
    dependencies: runtime + [gpu, trace, dependency('dl')],
    link_language: 'cpp',
    kwargs: install_in['grading'],
  )
endforeach

grading_library = static_library(
  'overlap_grading',
  'cli/check_command.cpp',
  'cli/debug_command.cpp',
  'cli/doctor_command.cpp',
  'cli/progress.cpp',
  'cli/progress_commands.cpp',
  'cli/report.cpp',
  'cli/terminal.cpp',
  'cli/watch_command.cpp',
  'explain/demos.cpp',
  'explain/explain_command.cpp',
  'explain/explanation.cpp',
  'explain/stage.cpp',
  'runner/children.cpp',
  'runner/compile_cache.cpp',
  'runner/compiler.cpp',
  'runner/files.cpp',
  'runner/fingerprint.cpp',
  'runner/interrupts.cpp',
  'runner/judge.cpp',
  'runner/lab_files.cpp',
  'runner/layout.cpp',
  'runner/manifest.cpp',
  'runner/nvcc_arguments.cpp',
  'runner/parallel.cpp',
  'runner/process.cpp',
  'runner/result.cpp',
  'runner/runner.cpp',
  'runner/source_file.cpp',
  'runner/source_lines.cpp',
  'runner/usage_watch.cpp',
  'runner/worker.cpp',
  'runner/worker_pool.cpp',
  'selftest/answers.cpp',
  'selftest/selftest.cpp',
  dependencies: [timeline, boost, threads, yaml],
)
grading = declare_dependency(link_with: grading_library, dependencies: [timeline, threads, yaml])

overlap = executable('overlap', 'cli/main.cpp', dependencies: [grading, cli11], kwargs: install_in['grading'])

# What only a class needs is a program of its own, so that a student's first check waits for none
# of it.
archive = dependency('libarchive', include_type: 'system', required: false, disabler: true)
icu = dependency('icu-uc', include_type: 'system', required: false, disabler: true)
subdir('intake')
subdir('export')
subdir('handout')
subdir('grade')
subdir('bench')
class_library = static_library(
  'overlap_class',
  bench_sources,
  grade_sources,
  intake_sources,
  export_sources,
  handout_sources,
  dependencies: [grading, archive, icu],
)
class_tools = declare_dependency(link_with: class_library, dependencies: [grading, archive, icu])
overlap_class = executable(
  'overlap-class',
  'cli/class_main.cpp',
  dependencies: [class_tools, cli11],
  kwargs: install_in['grading'],
)

if with_tests
  subdir('export/tests')
  subdir('grade/tests')
  subdir('handout/tests')
  subdir('intake/tests')
endif
