core_sources += files('arena.c', 'error.c', 'json.c', 'random.c', 'share.c', 'simd.c', 'sort.c')
