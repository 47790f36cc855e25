core_sources += files('auto.c', 'code_table.c')
kernel_sources += files('code_kernel.c')
