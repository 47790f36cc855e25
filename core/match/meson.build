core_sources += files(
  'icp.c',
  'match.c',
  'pose.c',
  'probes.c',
  'surface.c',
)
kernel_sources += files('surface_kernel.c')

subdir('parts')
