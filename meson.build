project('shapeseek', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=release'])

cc = meson.get_compiler('c')
root = include_directories('.')
add_project_arguments(
  '-D_GNU_SOURCE', '-DSHAPESEEK_VERSION="@0@"'.format(meson.project_version()),
  '-fno-math-errno', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
  language: 'c')

# embed.process('a.words') is a source that defines `Bytes embedded_a_words(void)`, the file's bytes.
embed = generator(find_program('tools/embed'), output: '@PLAINNAME@.c', arguments: ['@INPUT@', '@OUTPUT@'])

subdir('core')
subdir('storage')
subdir('engine')
subdir('api')
subdir('server')
shapeseek = executable('shapeseek', server_sources, dependencies: server_deps, install: true)

custom_target('manual', output: 'shapeseek.1', command: [shapeseek, '--manual'], capture: true,
  install: true, install_dir: get_option('mandir') / 'man1')

subdir('tools')
subdir('tests')
