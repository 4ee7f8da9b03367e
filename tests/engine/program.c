/* The same code as a process, for `seam replay`: till server|client SOCKET-NUMBER */
#include "till.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    (strcmp(argv[1], "client") == 0 ? till_visit : till_serve)((int)strtol(argv[2], NULL, 10));
    return 0;
}
