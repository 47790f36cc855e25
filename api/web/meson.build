page_files = []
foreach name : ['index.html', 'icon.svg', 'app.css', 'app.js', 'viewer.js']
  page_files += [name, name + '.gz']
endforeach

bundle_page = find_program(meson.project_source_root() / 'tools/bundle-page')
page = custom_target('page', output: page_files, depfile: 'page.d', command: [bundle_page, '@OUTDIR@'])
api_sources += embed.process(page)
meson.add_dist_script(bundle_page, '--dist')
