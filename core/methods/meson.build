core_sources += files('method.c')

foreach folder : ['spectral', 'harmonic', 'views', 'intrinsic']
  subdir(folder)
endforeach
