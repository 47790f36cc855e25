core_sources += files(
  'kmeans.c',
  'matrix.c',
  'nearest.c',
  'pca.c',
)
kernel_sources += files('nearest_kernel.c')
core_sources += files('projection.c', 'scramble.c', 'vlad.c')
kernel_sources += files('cosines_kernel.c', 'projection_kernel.c', 'vlad_kernel.c')
