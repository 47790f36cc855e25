core_sources += files(
  'describe.c',
  'literal.c',
  'lloyd.c',
  'patches.c',
  'spectral.c',
)
core_sources += embed.process('spectral.words')
kernel_sources += files('bags_kernel.c', 'band_kernel.c', 'lloyd_kernel.c')
