#include "jsonschema/formats.h"

#include <arpa/inet.h>
#include <strings.h>

/* RFC 3339. */
#define DATE "\\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\\d|3[01])"
#define CLOCK "(?:[01]\\d|2[0-3]):[0-5]\\d"
#define TIME CLOCK ":(?:[0-5]\\d|60)(?:\\.\\d+)?(?:[zZ]|[+-]" CLOCK ")"
#define HOURS "T(?:\\d+H(?:\\d+M(?:\\d+S)?)?|\\d+M(?:\\d+S)?|\\d+S)"
#define DAYS "(?:\\d+Y(?:\\d+M(?:\\d+D)?)?|\\d+M(?:\\d+D)?|\\d+D)"

/* RFC 1123 and RFC 5321. */
#define LABEL "[a-zA-Z\\d](?:[a-zA-Z\\d-]{0,61}[a-zA-Z\\d])?"
#define HOST LABEL "(?:\\." LABEL ")*"
#define ATOM "[\\w!#$%&'*+/=?^`{|}~-]+"
#define MAILBOX "(?:" ATOM "(?:\\." ATOM ")*|\"(?:[ !#-\\[\\]-~]|\\\\[ -~])*\")"

/* RFC 3986. */
#define RUN(more) "(?:[\\w.~!$&'()*+,;=" more "-]++|%[\\da-fA-F]{2})*+"
#define AUTHORITY "//(?:" RUN(":") "@)?(?:\\[[\\w.~!$&'()*+,;=:-]+\\]|" RUN("") ")(?::\\d*)?"
#define SCHEME "[a-zA-Z][a-zA-Z\\d+.-]*:"
#define AFTER_SCHEME \
    "(?:" AUTHORITY "(?![^/?#])|(?!//))" RUN(":@/") "(?:\\?" RUN(":@/?") ")?(?:#" RUN(":@/?") ")?"

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static seam_json_answer yes_if(bool holds)
{
    return holds ? SEAM_JSON_YES : SEAM_JSON_NO;
}

static int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + text[1] - '0';
}

static seam_json_answer check_date(seam_bytes text)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const int year = two_digits(text.data) * 100 + two_digits(text.data + 2),
              month = two_digits(text.data + 5);
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return yes_if(two_digits(text.data + 8) <= days[month - 1] + (month == 2 && leap));
}

static int minutes_at(const char *clock)
{
    return two_digits(clock) * 60 + two_digits(clock + 3);
}

/* A leap second ends a day of UTC. */
static seam_json_answer check_time(seam_bytes text)
{
    enum { DAY = 24 * 60 };
    const char *zone = text.data + text.size - strlen("+00:00");
    const int offset = *zone == '+'   ? minutes_at(zone + 1)
                       : *zone == '-' ? -minutes_at(zone + 1)
                                      : 0;
    return yes_if(two_digits(text.data + 6) < 60 ||
                  (minutes_at(text.data) - offset + DAY) % DAY == DAY - 1);
}

static seam_json_answer check_date_time(seam_bytes text)
{
    return yes_if(check_date(text) == SEAM_JSON_YES &&
                  check_time(seam_bytes_slice(text, strlen("2000-01-01T"), text.size)) ==
                      SEAM_JSON_YES);
}

static seam_json_answer check_address(int family, seam_bytes text)
{
    char copy[INET6_ADDRSTRLEN] = "";
    struct in6_addr address;
    if (text.size == 0 || text.size >= sizeof copy)
        return SEAM_JSON_NO;
    memcpy(copy, text.data, text.size);
    return yes_if(strlen(copy) == text.size && inet_pton(family, copy, &address) == 1);
}

static seam_json_answer check_ipv4(seam_bytes text)
{
    return check_address(AF_INET, text);
}

static seam_json_answer check_ipv6(seam_bytes text)
{
    return check_address(AF_INET6, text);
}

/* Whether an internationalized label is allowed depends on Unicode tables that Seam lacks. */
static seam_json_answer check_hostname(seam_bytes text)
{
    if (text.size > 253)
        return SEAM_JSON_NO;
    for (size_t i = 0; i + 4 <= text.size; i++)
        if ((i == 0 || text.data[i - 1] == '.') && strncasecmp(text.data + i, "xn--", 4) == 0)
            return SEAM_JSON_UNSURE;
    return SEAM_JSON_YES;
}

static seam_bytes last_bracketed(seam_bytes text)
{
    const char *opening = memrchr(text.data, '[', text.size);
    const char *closing = memrchr(text.data, ']', text.size);
    return (seam_bytes){opening + 1, (size_t)(closing - opening - 1)};
}

static seam_json_answer check_email(seam_bytes text)
{
    if (text.data[text.size - 1] != ']')
        return SEAM_JSON_YES;
    const seam_bytes address = last_bracketed(text);
    return seam_bytes_starts_with(address, "IPv6:")
               ? check_ipv6(seam_bytes_slice(address, strlen("IPv6:"), address.size))
               : check_ipv4(address);
}

static seam_json_answer check_uri(seam_bytes text)
{
    if (seam_bytes_find(text, seam_bytes_of("[")) == SIZE_MAX)
        return SEAM_JSON_YES;
    const seam_bytes address = last_bracketed(text);
    return (address.data[0] | ' ') == 'v' ? SEAM_JSON_UNSURE : check_ipv6(address);
}

static const char *const emails[] = {"a@example.invalid", "a.b+c@mail.example.invalid",
                                     "A_1@EXAMPLE.INVALID", "a@a.test", NULL};
static const char *const hosts[] = {"example.invalid", "a.test", "a-1.b.example.invalid", NULL};
static const char *const uris[] = {"https://example.invalid/",
                                   "http://example.invalid:8080/a/b?c=d&e=%20#f",
                                   "http://a:b@192.0.2.1/",
                                   "http://[2001:db8::1]/",
                                   "file:///seam-none/a",
                                   "urn:example:a",
                                   NULL};

static const seam_text_format formats[] = {
    {"date", "^" DATE "$", check_date,
     TEXTS("2000-01-01", "2024-02-29", "1969-12-31", "0001-01-01", "9999-12-31"),
     TEXTS("2023-02-29", "2000-13-01")},
    {"time", "^" TIME "$", check_time,
     TEXTS("00:00:00Z", "23:59:59.999999999+14:00", "12:30:00-08:00", "23:59:60Z"),
     TEXTS("24:00:00Z", "12:00")},
    {"date-time", "^" DATE "[tT]" TIME "$", check_date_time,
     TEXTS("2000-01-01T00:00:00Z", "2024-02-29T12:30:00.123+05:30", "1969-12-31T23:59:59Z",
           "2038-01-19T03:14:08Z", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00",
           "2016-12-31T23:59:60Z"),
     TEXTS("2023-02-29T00:00:00Z", "2000-01-01")},
    {"duration", "^P(?:" DAYS "(?:" HOURS ")?|" HOURS "|\\d+W)$", NULL,
     TEXTS("PT1S", "P0D", "P1Y2M3DT4H5M6S", "P2W", "P99999999999D"), TEXTS("P", "PT1D")},
    {"email", "^" MAILBOX "@(?:" HOST "|\\[[\\w.:]+\\])$", check_email, emails,
     TEXTS("a@", "a@@example.invalid")},
    {"hostname", "^" HOST "$", check_hostname, hosts, TEXTS("-a.invalid", "a..invalid")},
    {"ipv4", NULL, check_ipv4, TEXTS("192.0.2.1", "198.51.100.0", "203.0.113.255"),
     TEXTS("192.0.2.256", "192.0.2.1.1")},
    {"ipv6", NULL, check_ipv6,
     TEXTS("2001:db8::1", "2001:0DB8:0000:0000:0000:0000:0000:FFFF", "::ffff:192.0.2.1"),
     TEXTS("2001:db8::1::1", "2001:db8::g")},
    {"uri", "^" SCHEME AFTER_SCHEME "$", check_uri, uris,
     TEXTS("//example.invalid", "http://example.invalid/%")},
    {"uri-reference", "^(?:" SCHEME "|(?![^/?#]*:))" AFTER_SCHEME "$", check_uri,
     TEXTS("a", "https://example.invalid/", "../seam-none?b#c", ""), TEXTS("%", "a b")},
    {"uuid", "^[\\da-fA-F]{8}(?:-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}$", NULL,
     TEXTS("00000000-0000-4000-8000-000000000000", "00000000-0000-0000-0000-000000000000",
           "ABCDEF01-2345-4789-ABCD-EF0123456789", "ffffffff-ffff-ffff-ffff-ffffffffffff"),
     TEXTS("00000000-0000-4000-8000-00000000000", "g0000000-0000-4000-8000-000000000000")},
    {"json-pointer", "^(?:/(?:[^/~]++|~[01])*+)*$", NULL, TEXTS("", "/a", "/a/0/~0~1", "/"),
     TEXTS("a", "/~2")},
    /* These only guide what is generated. */
    {.name = "idn-email", .samples = emails},
    {.name = "idn-hostname", .samples = hosts},
    {.name = "iri", .samples = uris},
    {.name = "iri-reference", .samples = uris},
    {.name = "uri-template", .samples = uris},
    {.name = "url", .samples = uris},
    {.name = "regex", .samples = TEXTS("a", "^[a-z]+$", "")},
    {.name = "relative-json-pointer", .samples = TEXTS("0", "1/a", "0#")},
    {.name = "byte", .samples = TEXTS("", "YQ==", "YWI=", "+/+/")},
    {.name = "base64", .samples = TEXTS("", "YQ==", "YWI=", "+/+/")},
};

const seam_text_format *seam_text_format_find(seam_bytes name)
{
    for (size_t i = 0; i < SEAM_COUNT(formats); i++)
        if (seam_bytes_is(name, formats[i].name))
            return &formats[i];
    return NULL;
}

seam_json_answer seam_text_format_check(const seam_text_format *format, seam_patterns *patterns,
                                        seam_bytes text, int64_t *steps)
{
    seam_json_answer answer = SEAM_JSON_YES;
    if (format->grammar)
        answer = seam_pattern_match(seam_patterns_get(patterns, seam_bytes_of(format->grammar)),
                                    SEAM_REGEX_ECMA, text, steps);
    return answer == SEAM_JSON_YES && format->check ? format->check(text) : answer;
}
