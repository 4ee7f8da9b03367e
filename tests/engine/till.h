/* A small JSON-RPC service and its client (till.json). TILL_BUG names a bug to switch on. */
#ifndef TESTS_ENGINE_TILL_H
#define TESTS_ENGINE_TILL_H

#include <stddef.h>

/* The caller frees the answer. NULL if there is none. */
char *till_answer(const char *request, size_t size);
void till_reset(void);

/* Each talks over the socket, a message a line. */
void till_serve(int socket);
void till_visit(int socket);

#endif
