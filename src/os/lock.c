#include "os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int seam_lock_take(const char *path, seam_error *err)
{
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    const struct flock whole = {.l_type = F_WRLCK};
    if (fd >= 0 && TEMP_FAILURE_RETRY(fcntl(fd, F_OFD_SETLKW, &whole)) == 0)
        return fd;
    seam_error_set(err, "cannot lock %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

bool seam_lock_is_held(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct flock whole = {.l_type = F_RDLCK};
    const bool held = fcntl(fd, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(fd);
    return held;
}
