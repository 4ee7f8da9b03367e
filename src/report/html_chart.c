/* Coverage over time. The curve is stretched over the plot, and all else is placed in percentages,
 * so the labels keep their size on any screen. */
#include "report/html.h"
#include "report/markup.h"

#include <math.h>

enum { MOST_TICKS = 5, CURVE_SIZE = 1000 };

typedef struct {
    double step, end;
} axis;

static double height_of(const seam_summary *summary, seam_sample sample)
{
    return (double)(summary->edges > 0 ? sample.edges : sample.corpus_size);
}

/* The least of 1, 2, 5, 10, 20, ... that is at least `rough`. */
static double round_step(double rough)
{
    const double power = pow(10, floor(log10(rough)));
    if (rough <= power)
        return power;
    if (rough <= 2 * power)
        return 2 * power;
    return rough <= 5 * power ? 5 * power : 10 * power;
}

static axis count_axis(double most)
{
    const double step = round_step(fmax(most / MOST_TICKS, 1));
    return (axis){step, step * fmax(ceil(most / step), 1)};
}

static axis time_axis(double seconds)
{
    static const double clock_steps[] = {15, 30, 60, 120, 300, 600, 900, 1800, 3600};
    const double end = fmax(seconds, 0.05), rough = end / MOST_TICKS;
    if (rough <= 10)
        return (axis){round_step(rough), end};
    for (size_t i = 0; i < SEAM_COUNT(clock_steps); i++)
        if (rough <= clock_steps[i])
            return (axis){clock_steps[i], end};
    return (axis){3600 * round_step(rough / 3600), end};
}

static void add_axes(const seam_page *page, axis x, axis y)
{
    for (int i = 0; i <= MOST_TICKS && i * y.step <= y.end; i++) {
        const double at = 100 - 100 * i * y.step / y.end;
        seam_buffer_printf(page->out,
                           "<line x2=\"100%%\" y1=\"%.1f%%\" y2=\"%.1f%%\"/>"
                           "<text class=\"y\" x=\"-8\" y=\"%.1f%%\" dy=\"4\">%s</text>\n",
                           at, at, at, seam_html_count(page, (uint64_t)(i * y.step)));
    }
    for (int i = 0; i <= MOST_TICKS && i * x.step <= x.end; i++) {
        const double at = 100 * i * x.step / x.end;
        seam_buffer_printf(page->out,
                           "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"100%%\"/>"
                           "<text class=\"x\" x=\"%.1f%%\" y=\"100%%\" dy=\"20\">%s</text>\n",
                           at, at, at, seam_html_duration(page, i * x.step));
    }
}

static void add_curve(const seam_page *page, axis x, axis y)
{
    const seam_summary *summary = page->summary;
    seam_buffer points = {0};
    seam_buffer_printf(&points, "0,%d", CURVE_SIZE);
    for (size_t i = 0; i < summary->sample_count; i++)
        seam_buffer_printf(&points, " %.1f,%.1f", CURVE_SIZE * summary->samples[i].seconds / x.end,
                           CURVE_SIZE * (1 - height_of(summary, summary->samples[i]) / y.end));
    const char *curve = seam_buffer_finish(&points, page->arena).data;
    seam_buffer_printf(page->out,
                       "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">\n"
                       "<path d=\"M%s V%d Z\"/>\n<polyline points=\"%s\"/>\n</svg>\n",
                       CURVE_SIZE, CURVE_SIZE, curve, CURVE_SIZE, curve);
}

static void add_plot(const seam_page *page)
{
    const seam_summary *summary = page->summary;
    const char *what = summary->edges > 0 ? "Edges of the target reached" : "Conversations kept";
    double most = 0, seconds = 0;
    for (size_t i = 0; i < summary->sample_count; i++) {
        most = fmax(most, height_of(summary, summary->samples[i]));
        seconds = fmax(seconds, summary->samples[i].seconds);
    }
    const axis x = time_axis(seconds), y = count_axis(most);
    seam_buffer_printf(page->out,
                       "<figure class=\"card chart\">\n<figcaption>%s%s</figcaption>\n"
                       "<svg role=\"img\" aria-label=\"%s: %.0f after %s\">\n",
                       what, summary->edges > 0 ? "" : ", since the target reports no edges", what,
                       most, seam_html_duration(page, seconds));
    add_axes(page, x, y);
    add_curve(page, x, y);
    seam_buffer_add_text(page->out, "</svg>\n</figure>\n");
}

void seam_html_chart(const seam_page *page)
{
    const seam_summary *summary = page->summary;
    if (summary->sample_count > 0 || summary->advice)
        seam_buffer_add_text(page->out, "<h2 id=\"coverage\">Coverage over time</h2>\n");
    if (summary->advice)
        seam_markup_wrap(page->out, "<p class=\"advice\"><b>Coverage is missing or partial:</b> ",
                         summary->advice, "</p>\n");
    if (summary->sample_count > 0)
        add_plot(page);
}
