/* The web page's files, which tools/bundle-page makes from api/web. They are public: it is the page that asks
 * for a key. */
#include <glib.h>

#include "api/handlers.h"
#include "storage/sha256.h"

#define ASSETS(X)                                           \
    X("index.html", index_html, "text/html; charset=utf-8") \
    X("icon.svg", icon_svg, "image/svg+xml")                \
    X("app.css", app_css, "text/css; charset=utf-8")        \
    X("app.js", app_js, "text/javascript; charset=utf-8")   \
    X("viewer.js", viewer_js, "text/javascript; charset=utf-8")

#define DECLARATION(name, symbol, type) Bytes embedded_##symbol(void), embedded_##symbol##_gz(void);
ASSETS(DECLARATION)

typedef struct {
    const char *name, *type;
    Bytes (*plain)(void), (*gzipped)(void);
} Asset;

#define ROW(name, symbol, type) {name, type, embedded_##symbol, embedded_##symbol##_gz},
static const Asset FILES[] = {ASSETS(ROW)};

/* With trusted types and no policy to make them, the browser itself refuses innerHTML and its kin. */
static const char POLICY[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

static bool takes_gzip(const Request *request) {
    const char *accepted = request_header(request, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    const char *gzip = accepted ? strstr(accepted, "gzip") : NULL;
    const char *weight = gzip ? g_strstr_len(gzip, strcspn(gzip, ","), "q=") : NULL;
    return weight ? g_ascii_strtod(weight + strlen("q="), NULL) > 0 : gzip != NULL;
}

static bool reply_asset(Request *request, const Asset *asset) {
    bool gzip = takes_gzip(request);
    const char *tag =
        arena_printf(&request->arena, "%.24s%s", sha256_of(asset->gzipped()).hex, gzip ? "-gzip" : "");
    if (!reply_if_unchanged(request, tag)) {
        if (!reply_bytes(request, asset->type, gzip ? asset->gzipped() : asset->plain()))
            return false;
        reply_tag(request, tag);
        reply_header(request, MHD_HTTP_HEADER_CONTENT_ENCODING, gzip ? "gzip" : NULL);
    }
    reply_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    reply_header(request, "Content-Security-Policy", POLICY);
    reply_header(request, "Referrer-Policy", "no-referrer");
    return true;
}

bool get_page(Request *request) {
    return reply_asset(request, &FILES[0]);
}

bool get_asset(Request *request) {
    for (size_t i = 1; i < COUNT_OF(FILES); i++)
        if (g_str_equal(FILES[i].name, request->id))
            return reply_asset(request, &FILES[i]);
    return FAIL(&request->error, ERROR_NO_ROUTE, "the page has no file %s", request->id);
}
