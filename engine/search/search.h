/* Searching a collection. */
#pragma once

#include "engine/collection.h"
#include "engine/search/index.h"
#include "storage/spool.h"

enum { STANDARD_LIMIT = 10, LARGEST_LIMIT = 1000 };

typedef struct {
    Mode mode;
    const char *method; /* the name of a measure; NULL: auto */
    uint32_t limit;
    const Filter *filter;
    bool sized;
    double size_within;
    const char *distinct; /* a member of a shape, or a path such as "metadata.model" */
    double min_similarity;
    bool without_parts; /* leaves out the parts that a stored query was split into */
} SearchOptions;

/* Each gives the array of results. */
json_t *search_by_shape(const Call *call, const char *id, const SearchOptions *options);
json_t *search_by_file(const Call *call, const Spool *file, double unit, const SearchOptions *options);

bool mode_is_offered(const Collection *collection, Mode mode, Error *error);

/* The rest is for the modes. */

/* Past this many shapes, a named method scores only so many, the nearest by their codes. */
enum { MOST_SCANNED = 5000 };

typedef struct {
    const Call *call;
    const SearchOptions *options;
    Collection collection;
    const Measure *measure; /* NULL: auto */
    MethodId method;        /* the measure's */

    /* The query. For a file, `shape` has only its hash and measures, and the row 0. */
    Shape shape;
    Geometry geometry;     /* see `search_geometry` */
    Signatures signatures; /* those that the mode asked for */

    Selection allowed; /* what may be a result: after the scope and the filters, and without the query */
    json_t *results;
    json_t *seen; /* the values of `distinct` */
} Search;

/* The query's surface; of a stored shape, only its working mesh. NULL on failure. */
const Geometry *search_geometry(Search *search);

/* A new object: a result as users see it. `match` may be NULL. */
json_t *result_show(const Shape *shape, float score, float similarity, json_t *match);

/* Offers the next best shape as a result; takes `match`, which may be NULL. A shape that is gone, too weak or
 * not distinct is passed over. Says whether more are wanted. */
bool search_offer(Search *search, Db *db, int64_t row, float score, float similarity, json_t *match);

/* Each offers its results, best first. */
bool find_similar(Search *search);
bool find_copies(Search *search);
bool find_parts(Search *search);
