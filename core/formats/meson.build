core_sources += files(
  'archive.c',
  'cad.c',
  'collada.c',
  'formats.c',
  'gltf.c',
  'gltf_accessor.c',
  'gltf_file.c',
  'mistakes.c',
  'obj.c',
  'off.c',
  'package.c',
  'ply.c',
  'ply_header.c',
  'ply_write.c',
  'polygons.c',
  'scene.c',
  'soup.c',
  'step.c',
  'stl_binary.c',
  'stl_text.c',
  'text.c',
  'threemf.c',
  'threemf_mesh.c',
  'threemf_slicers.c',
  'unpack.c',
  'warnings.c',
  'xml.c',
)
core_deps += [dependency('expat'), dependency('libarchive'), dependency('libdeflate'), dependency('libzip')]

assimp = dependency('assimp', required: get_option('assimp'))
core_sources += files(assimp.found() ? 'assimp.c' : 'no_assimp.c')
core_deps += assimp
