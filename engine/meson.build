engine_deps = [storage, dependency('libseccomp')]
engine_args = []
engine_sources = files(
  'batch.c',
  'cad/cad.c',
  'cad/confine.c',
  'cad/helper.c',
  'chains.c',
  'collection.c',
  'collections.c',
  'copies/comparing.c',
  'copies/duplicates.c',
  'copies/grouping.c',
  'copies/judging.c',
  'copies/relatives.c',
  'digest.c',
  'edits.c',
  'engine.c',
  'generations.c',
  'housekeeping.c',
  'index.c',
  'intake.c',
  'inverted.c',
  'keys.c',
  'learning.c',
  'log.c',
  'part_jobs.c',
  'parts.c',
  'pictures.c',
  'pool/helper.c',
  'pool/machine.c',
  'pool/parcel.c',
  'pool/pool.c',
  'pool/process.c',
  'put.c',
  'queue.c',
  'search.c',
  'selection.c',
  'settings.c',
  'shapes.c',
  'signing.c',
  'similar.c',
  'summing.c',
  'tasks.c',
  'threads.c',
  'unpack.c',
)

occt = find_program('occt-draw', required: get_option('occt'))
engine_args += '-DOCCT_DRAW="@0@"'.format(occt.found() ? occt.full_path() : '')
engine_sources += embed.process('cad/convert.tcl')

engine = declare_dependency(dependencies: engine_deps,
  link_with: static_library('engine', engine_sources, c_args: engine_args, dependencies: engine_deps))
