core_sources += files(
  'components.c',
  'mesh.c',
  'moments.c',
  'sample.c',
)
