core_sources += files(
  'clean.c',
  'coarsen.c',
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
  'patches.c',
  'refine.c',
  'remesh.c',
  'render.c',
  'sample.c',
  'surface.c',
  'working.c',
)
core_deps += [dependency('arpack', include_type: 'system'), cc.find_library('cholmod')]
core_deps += [cc.find_library('meshoptimizer'), dependency('libzstd')]
kernel_sources += files('extent_kernel.c', 'fingerprint_kernel.c', 'render_kernel.c', 'surface_kernel.c')
