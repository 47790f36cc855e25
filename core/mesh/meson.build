core_sources += files(
  'clean.c',
  'components.c',
  'edges.c',
  'eigenpairs.c',
  'extent.c',
  'fingerprint.c',
  'hull.c',
  'laplacian.c',
  'measures.c',
  'mesh.c',
  'moments.c',
  'pack.c',
  'refine.c',
  'remesh.c',
  'sample.c',
  'surface.c',
  'working.c',
)
core_deps += [dependency('arpack', include_type: 'system'), cc.find_library('cholmod')]
core_deps += [cc.find_library('meshoptimizer'), dependency('libzstd')]
kernel_sources += files('extent_kernel.c')
kernel_sources += files('surface_kernel.c')
core_sources += files('render.c')
kernel_sources += files('render_kernel.c')
