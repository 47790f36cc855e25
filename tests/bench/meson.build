if assimp.found()
  executable('bench-formats', 'formats.c', dependencies: core, build_by_default: false)
endif
if cmocka.found()
  shared_module('codes', 'codes.c', link_with: fixtures, dependencies: core, build_by_default: false)
endif
executable('bench-grow', 'grow.c', link_with: tool, dependencies: engine, build_by_default: false)
