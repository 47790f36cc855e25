core_sources += files(
  'formats.c',
  'ply.c',
  'ply_header.c',
  'ply_write.c',
  'polygons.c',
  'soup.c',
  'stl_binary.c',
  'stl_text.c',
  'text.c',
)
