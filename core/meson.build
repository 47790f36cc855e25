core_sources = []
kernel_sources = [] # compiled once for each level of base/simd.h
core_args = []
core_deps = [
  cc.find_library('m'),
  dependency('glib-2.0', include_type: 'system'),
  dependency('jansson'),
  dependency('openblas', include_type: 'system'),
  dependency('lapacke'),
]

foreach folder : ['base', 'mesh', 'formats', 'words', 'procedural', 'methods', 'rank', 'match', 'picture']
  subdir(folder)
endforeach

simd_levels = {'base': []}
if host_machine.cpu_family() == 'x86_64'
  simd_levels += {
    'avx2': ['-march=x86-64-v3'],
    'avx512': ['-march=x86-64-v4', '-mavx512vnni', '-mavx512vpopcntdq', '-mprefer-vector-width=512'],
  }
endif

# Watching the kernels' inner loops too would make the tests under TSan ten times slower. Their callers are watched.
unwatched = get_option('b_sanitize') == 'thread' ? ['-fno-sanitize=thread'] : []

kernels = []
foreach level, flags : simd_levels
  kernels += static_library('kernels-' + level, kernel_sources,
    c_args: flags + unwatched + ['-ffp-contract=fast', '-fno-trapping-math', '-DSIMD_SUFFIX=_' + level],
    include_directories: root, dependencies: core_deps)
endforeach

core = declare_dependency(
  link_whole: [kernels, static_library('core', core_sources, c_args: core_args,
    include_directories: root, dependencies: core_deps)],
  include_directories: root, dependencies: core_deps)
