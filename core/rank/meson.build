core_sources += files('auto.c', 'code_table.c', 'diffusion.c', 'retrieval.c')
kernel_sources += files('between_kernel.c', 'code_kernel.c')
