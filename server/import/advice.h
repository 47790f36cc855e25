/* Which of a group of duplicates to keep. People delete files on this word, so it rests on the files as they
 * are now, and not as they were imported. */
#pragma once

#include "server/import/stock.h"

/* Gives each shape of the list an "advice" and, where it was imported, the "path" of its file or archive:
 *
 *     keep       at most one: a file that is there with the same content, or else an upload
 *     spare      the one to keep can stand in for it
 *     link       the same file as an earlier one, by another path
 *     packed     in an archive, which may hold more than duplicates
 *     gone, changed, elsewhere (on another machine)
 */
void advise(json_t *shapes, const Stock *stock, const char *machine);
