labs = [
  '01_streams_overlap',
  '02_sm_placement',
  '03_priorities',
  '04_graph_capture',
  '05_connection_limits',
  '06_copy_pipeline',
  '07_dataflow',
  '08_hidden_sync',
  '09_sm_partitions',
  '10_device_launch',
]

lab_parts = []
lab_suites = []
foreach lab : labs
  if not fs.exists(lab / 'lab.yaml')
    continue  # A hand-out holds only the labs that have been released.
  endif
  id = lab.split('_')[0]
  suite = 'lab' + id
  parts = [
    shared_module(
      suite + '-scenarios',
      lab / 'scenarios.cpp',
      name_prefix: '',
      dependencies: gpu,
      link_language: 'cpp',
      override_options: ['optimization=3'],  # Vectorises the loops over large arrays.
      kwargs: install_in['labs'],
    ),
    executable(suite + '-checks', lab / 'checks.cpp', dependencies: checks, kwargs: install_in['labs']),
  ]
  alias_target('for-' + suite, parts, workers)
  # `meson test --suite lab01` is `overlap check 01`. Plain `meson test` leaves these out.
  test(
    lab,
    overlap,
    args: ['check', id],
    suite: suite,
    depends: parts + workers,
    is_parallel: false,
    timeout: 0,
    verbose: true,
  )
  lab_parts += parts
  lab_suites += suite
endforeach
lab_targets = lab_parts + workers + demos + injection

# The launcher builds only what a command needs.
alias_target('for-labs', lab_parts, workers)
alias_target('for-demos', demos, workers)
alias_target('for-explain', injection)
