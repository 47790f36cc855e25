core_sources += files(
  'built.c',
  'grown.c',
  'joined.c',
  'parts.c',
  'procedural.c',
  'sketch.c',
  'skin.c',
)
