core_sources += files(
  'correlation.c',
  'harmonic.c',
  'histograms.c',
  'patches.c',
  'sphere.c',
  'volume.c',
  'voxels.c',
)
core_sources += embed.process('harmonic.words')
kernel_sources += files(
  'correlation_kernel.c',
  'histograms_kernel.c',
  'patches_kernel.c',
  'sphere_kernel.c',
)
