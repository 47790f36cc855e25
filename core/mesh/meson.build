core_sources += files(
  'clean.c',
  'components.c',
  'edges.c',
  'eigenpairs.c',
  'laplacian.c',
  'mesh.c',
  'moments.c',
  'refine.c',
  'remesh.c',
  'sample.c',
)
core_deps += [dependency('arpack', include_type: 'system'), cc.find_library('cholmod')]
