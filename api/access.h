/* Who is calling, and whether they may. */
#pragma once

#include "api/request.h"

/* Sets the request's key, and its call's scope, where its route's rule lets it pass. */
bool access_check(Request *request);

/* Whether the request's key reaches a collection. */
bool access_reaches(const Request *request, const char *collection);

/* Answers a browser's question before a request from another origin, and says whether it was one. */
bool cors_preflight(Request *request);

/* Adds to any reply what lets the page of a listed origin read it. */
void cors_headers(Request *request);
