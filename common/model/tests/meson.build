experiment_library = static_library(
  'experiments',
  'experiment.cpp',
  'random_program.cpp',
  dependencies: [analysis, gpu],
  build_by_default: false,
)
facts_library = static_library(
  'facts',
  'connections_test.cpp',
  'graphs_test.cpp',
  'hidden_sync_test.cpp',
  'placement_test.cpp',
  dependencies: [analysis, gpu, doctest],
  build_by_default: false,
)
experiments = declare_dependency(link_with: experiment_library, dependencies: [analysis, gpu])

# The same experiments on the real runtime, to see that they are true of an H100.
executable('facts-on-gpu', link_whole: facts_library, dependencies: [experiments, doctest_main], link_language: 'cpp', build_by_default: false)
executable('random-programs-on-gpu', 'random_programs_main.cpp', dependencies: experiments, link_language: 'cpp', build_by_default: false)

facts = executable('facts', link_whole: facts_library, dependencies: [model, experiments, doctest_main], link_language: 'cpp', build_by_default: false)
executable('random-programs', 'random_programs_main.cpp', dependencies: [model, experiments], link_language: 'cpp', build_by_default: false)
