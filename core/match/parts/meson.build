core_sources += files(
  'cloud.c',
  'keypoints.c',
  'lexicon.c',
  'overlap.c',
  'plain.c',
  'poses.c',
  'postings.c',
  'query.c',
  'shortlist.c',
  'spin.c',
  'target.c',
  'verify.c',
  'vote.c',
)
core_sources += embed.process('keypoints.words')
kernel_sources += files(
  'cloud_kernel.c',
  'lexicon_kernel.c',
  'poses_kernel.c',
  'spin_kernel.c',
  'vote_kernel.c',
)
