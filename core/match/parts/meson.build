core_sources += files(
  'cloud.c',
  'keypoints.c',
  'lexicon.c',
  'spin.c',
)
core_sources += embed.process('keypoints.words')
kernel_sources += files('cloud_kernel.c', 'lexicon_kernel.c', 'spin_kernel.c')
