core_sources += files('arena.c', 'error.c', 'random.c', 'simd.c')
