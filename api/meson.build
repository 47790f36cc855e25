api_deps = [engine, dependency('libmicrohttpd', version: '>= 0.9.75')]
api_sources = files(
  'access.c',
  'api.c',
  'body.c',
  'clients.c',
  'collections.c',
  'copies.c',
  'csv.c',
  'health.c',
  'input.c',
  'keys.c',
  'listener.c',
  'metrics.c',
  'openapi/openapi.c',
  'page.c',
  'parameters.c',
  'pictures.c',
  'rates.c',
  'reply.c',
  'routes.c',
  'search.c',
  'shapes.c',
  'tasks.c',
)

api_sources += embed.process('openapi/operations.json', 'openapi/parameters.json', 'openapi/schemas.json')
subdir('web')

api = declare_dependency(dependencies: api_deps,
  link_with: static_library('api', api_sources, dependencies: api_deps))
