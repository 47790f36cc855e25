core_sources += [files('channels.c', 'upright.c', 'views.c'), embed.process('views.words')]
kernel_sources += files('pictures_kernel.c', 'pyramid_kernel.c', 'windows_kernel.c')
