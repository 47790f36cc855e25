core_sources += [files('heat.c', 'intrinsic.c'), embed.process('intrinsic.words')]
