core_sources += files('auto.c', 'code_table.c', 'diffusion.c', 'retrieval.c')
kernel_sources += files('code_kernel.c')
