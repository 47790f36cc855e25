server_deps = [api, dependency('inih')]
server_sources = files(
  'describe.c',
  'engine_options.c',
  'help.c',
  'main.c',
  'options.c',
  'progress.c',
  'serve.c',
  'terminal.c',
)
