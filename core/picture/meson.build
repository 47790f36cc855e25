core_sources += files('preview.c', 'thumbnail.c', 'viewpoint.c')
kernel_sources += files('shade_kernel.c')
core_deps += dependency('libpng', include_type: 'system')
