# Reads and writes traces. Needs no GPU.
trace_library = static_library(
  'overlap_trace',
  'trace/trace_file.cpp',
  'trace/validate.cpp',
  include_directories: root,
  dependencies: [fmt, json],
)
trace = declare_dependency(link_with: trace_library, include_directories: root, dependencies: [fmt, json])

# CUDA's rules, for the analysis and the model alike.
rules_library = static_library(
  'overlap_rules',
  'rules/dependencies.cpp',
  'rules/sm_room.cpp',
  'rules/stream_order.cpp',
  include_directories: root,
  dependencies: cuda_headers,
)

# Draws conclusions from traces. Needs no GPU.
analysis_library = static_library(
  'overlap_analysis',
  'analysis/delays.cpp',
  'analysis/diagnosis.cpp',
  'analysis/holds.cpp',
  'analysis/job_order.cpp',
  'analysis/operation_index.cpp',
  'analysis/order.cpp',
  'analysis/pipeline.cpp',
  'analysis/own_kernels.cpp',
  'analysis/races.cpp',
  'analysis/recording.cpp',
  'analysis/remarks.cpp',
  'analysis/residency.cpp',
  'analysis/results.cpp',
  'analysis/sm_snapshot.cpp',
  'checks/concurrency_claims.cpp',
  'checks/dataflow_claims.cpp',
  'checks/host_claims.cpp',
  'checks/stamp_claims.cpp',
  'checks/work_claims.cpp',
  link_with: rules_library,
  dependencies: trace,
)
analysis = declare_dependency(link_with: analysis_library, dependencies: trace)

checks_library = static_library(
  'overlap_checks',
  'checks/checks_main.cpp',
  'checks/doctest.cpp',
  dependencies: [analysis, doctest],
)
# A lab's checks may include its lab.h, and so CUDA's headers.
checks = declare_dependency(link_with: checks_library, dependencies: [analysis, cuda_headers, doctest])

# Machine code for each generation, and PTX for GPUs that are newer than the toolkit.
gencode = ['-gencode=arch=compute_75,code=compute_75']
foreach architecture : architectures
  if architecture == '75' or architecture.endswith('0')
    gencode += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
  endif
endforeach
# Meson's own CUDA rules do not follow included headers, and a kernel that is out of step with
# board.h would corrupt memory. They also pass -G in a debug build, which changes the registers.
compile_cuda = [nvcc_program, nvcc_flags, host_compiler, gencode, '--threads=0', '-Xcompiler=-fPIC']
compile_cuda += ['-I@SOURCE_ROOT@', '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@']
if get_option('werror')
  compile_cuda += '--Werror=all-warnings'
endif
kernels = custom_target(
  'kernels',
  input: 'kernels/kernels.cu',
  output: 'kernels.o',
  depfile: 'kernels.d',
  command: compile_cuda + ['-O2', '-c'],
)

recorder_library = static_library(
  'overlap_recorder',
  'cuda/check.cpp',
  'cuda/device_query.cpp',
  'cuda/partition.cpp',
  'recorder/activity.cpp',
  'recorder/call_decoder.cpp',
  'recorder/driver_decoder.cpp',
  'recorder/frames.cpp',
  'recorder/graph_reader.cpp',
  'recorder/objects.cpp',
  'recorder/recorder.cpp',
  include_directories: root,
  dependencies: [boost, cuda_headers, fmt],
)

# What `overlap explain` has the driver load into a program. It must lend that program no symbols.
injection = shared_library(
  'overlap_injection',
  'recorder/injection.cpp',
  link_with: recorder_library,
  link_args: '-Wl,--exclude-libs,ALL',
  gnu_symbol_visibility: 'hidden',
  dependencies: [trace, cuda, threads, dependency('dl')],
  kwargs: install_in['common'],
)

# What a worker, the scenarios and the student's library share in one process.
gpu_library = shared_library(
  'overlap_gpu',
  'scenario/host_threads.cpp',
  'scenario/perform.cpp',
  'scenario/run.cpp',
  'scenario/student_code.cpp',
  'scenario/workbench.cpp',
  'timing/timers.cpp',
  kernels,
  link_whole: recorder_library,
  link_language: 'cpp',
  include_directories: root,
  dependencies: [boost, cuda, fmt, threads, dependency('dl')],
  kwargs: install_in['common'],
)
gpu = declare_dependency(link_with: gpu_library, include_directories: root, dependencies: [cuda, fmt])

demos = [
  shared_module(
    'demos',
    'demos/scenarios.cpp',
    name_prefix: '',
    dependencies: gpu,
    link_language: 'cpp',
    kwargs: install_in['common'],
  ),
  custom_target(
    'gpu-only-demos',
    input: 'demos/gpu_only.cu',
    output: 'gpu-only-demos.so',
    depfile: 'gpu-only-demos.d',
    command: compile_cuda + ['-rdc=true', '-shared', '-cudart=shared'],
    install: true,
    install_dir: programs_dir / 'common',
  ),
]

timeline_library = static_library(
  'overlap_timeline',
  'timeline/axis.cpp',
  'timeline/bars.cpp',
  'timeline/escape.cpp',
  'timeline/export.cpp',
  'timeline/lanes.cpp',
  'timeline/svg.cpp',
  'timeline/svg_timeline.cpp',
  'timeline/text_timeline.cpp',
  dependencies: [analysis, boost],
)
timeline = declare_dependency(link_with: timeline_library, dependencies: analysis)

if with_tests
  subdir('tests')
endif
subdir('model')
