tool = static_library('tool', 'tool.c', dependencies: core, build_by_default: false)
foreach name : ['learn-words', 'make-shapes']
  executable(name, name.underscorify() + '.c', link_with: tool, dependencies: core)
endforeach
executable('make-samples', 'make_samples.c', 'sample_shapes.c', link_with: tool, dependencies: core)
