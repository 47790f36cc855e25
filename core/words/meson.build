core_sources += files(
  'kmeans.c',
  'matrix.c',
  'nearest.c',
  'pca.c',
)
kernel_sources += files('nearest_kernel.c')
