storage_deps = [core, dependency('sqlite3', version: '>= 3.37'), dependency('libcrypto'), dependency('threads')]
storage_sources = files(
  'attributes.c',
  'backup.c',
  'check.c',
  'collections.c',
  'db.c',
  'duplicates.c',
  'files.c',
  'filter_parse.c',
  'filter_rows.c',
  'filter_sql.c',
  'folders.c',
  'keys.c',
  'schema.c',
  'segments.c',
  'sha256.c',
  'shapes.c',
  'signatures.c',
  'snapshot.c',
  'spool.c',
  'store.c',
  'tasks.c',
)

storage = declare_dependency(dependencies: storage_deps,
  link_with: static_library('storage', storage_sources, embed.process('schema-1.sql'), dependencies: storage_deps))
