core_sources += files(
  'align.c',
  'compare.c',
  'guesses.c',
  'icp.c',
  'identical.c',
  'match.c',
  'pose.c',
  'probes.c',
  'regions.c',
  'sag.c',
  'sameness.c',
  'specimen.c',
  'triangles.c',
  'verdict.c',
)

subdir('parts')
