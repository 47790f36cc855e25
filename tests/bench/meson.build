if assimp.found()
  executable('bench-formats', 'formats.c', dependencies: core, build_by_default: false)
endif
