/* Reading a request's body as it streams in: JSON into memory, and files into the spool. */
#pragma once

#include "api/request.h"

/* The length that the client has announced, or UINT64_MAX where it sends chunks. */
uint64_t body_length(const Request *request);

/* Refuses what can be refused before any of it is read. */
bool body_begin(Request *request);
bool body_add(Request *request, Bytes bytes);

/* Fills in the request's `json`, or its `files`. */
bool body_end(Request *request);
