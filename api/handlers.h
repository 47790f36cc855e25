/* What answers each route. A handler makes a reply, or is false and leaves the request's error. */
#pragma once

#include "api/request.h"

enum { STANDARD_PAGE = 100, LARGEST_PAGE = 1000 }; /* items of a list */

typedef bool Handler(Request *request);

/* shapes.c */
Handler put_shape, post_shapes, get_shapes, get_sources, get_shape, patch_shape, delete_shape, delete_shapes,
    get_file, get_signatures;

/* search.c */
Handler get_similar, post_search;

/* copies.c */
Handler get_comparison, post_comparison, get_duplicates, post_duplicates, put_dismissal, delete_dismissal;

/* page.c */
Handler get_page, get_asset;

/* pictures.c */
Handler get_thumbnail, post_thumbnail, get_preview, post_preview;

/* collections.c */
Handler get_collections, get_collection, put_collection, delete_collection, post_train;

/* tasks.c */
Handler get_tasks, get_task, delete_task;

/* keys.c */
Handler get_keys, post_keys, delete_key, get_access;

/* health.c */
Handler get_livez, get_readyz;

/* metrics.c */
Handler get_metrics;

/* openapi/openapi.c */
Handler get_openapi;
