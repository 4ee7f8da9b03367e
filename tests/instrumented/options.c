/* A sanitizer's own status, 1, is Seam's word for "found something", and a worker's stderr may go
 * unread. So a fault in `seam` leaves a file, which sanitize.sh looks for. The options are built in
 * because targets would inherit them from the environment. */

#define OPTIONS "exitcode=99:print_stacktrace=1:log_path='" REPORTS "/report'"

const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void)
{
    return OPTIONS;
}

const char *__ubsan_default_options(void)
{
    return OPTIONS;
}
