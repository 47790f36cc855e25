server_deps = [api, dependency('inih')]
server_sources = files(
  'describe.c',
  'engine_options.c',
  'eval.c',
  'eval_bench.c',
  'eval_report.c',
  'eval_scores.c',
  'eval_set.c',
  'help.c',
  'main.c',
  'maintenance.c',
  'options.c',
  'progress.c',
  'serve.c',
  'terminal.c',
)
