# Each name is a program, test_NAME.c. Those that reach vector code run at every level.
unit_tests = [
  'arena',
  'auto',
  'compare',
  'crew',
  'intrinsic',
  'laplacian',
  'mesh',
  'part_search',
  'procedural',
  'readers',
  'refusals',
  'retrieval',
  'store',
  'verdict',
]
vector_tests = [
  'filters',
  'harmonic',
  'keypoints',
  'measures',
  'render',
  'spectral',
  'picture',
  'surface',
  'code_table',
  'vectors',
  'views',
  'words',
]

fixtures = static_library('fixtures', 'fixtures.c', 'machine_parts.c', 'signed.c',
  dependencies: core, build_by_default: false)
foreach name : unit_tests + vector_tests
  program = executable('test_' + name, 'test_@0@.c'.format(name),
    c_args: '-DHAS_ASSIMP=@0@'.format(assimp.found().to_int()),
    link_with: fixtures, dependencies: [name in ['crew', 'filters', 'store'] ? engine : core, cmocka], build_by_default: false)
  foreach level : name in vector_tests ? simd_levels.keys() : ['best']
    test(name + '-' + level, program, protocol: 'tap', timeout: 300, workdir: meson.project_source_root(),
      env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP', 'OPENBLAS_NUM_THREADS': '1', 'SHAPESEEK_SIMD': level})
  endforeach
endforeach
