#include "config/protocols.h"

#include "capnp/capnp.h"

static bool is_capnp(const seam_settings *settings)
{
    return settings->capnp != NULL;
}

static seam_schema *load_capnp(seam_rig *rig, seam_error *err)
{
    const seam_settings *settings = rig->settings;
    if (!settings->root) {
        seam_error_set(err,
                       "--capnp needs --root NAME, the interface that the server offers first");
        return NULL;
    }
    const seam_capnp_options options = {
        .file = settings->capnp,
        .root = settings->root,
        .import_paths = settings->import_paths.items,
        .import_count = settings->import_paths.count,
        .after_destroy = settings->after_destroy,
        .damaged_replies = settings->damaged_replies,
        .serving = settings->client,
    };
    return seam_capnp_load(&rig->arena, &options, err);
}

static seam_driver *new_capnp_driver(const seam_rig *rig)
{
    return seam_capnp_driver(rig->schema, rig->settings->client);
}

static const seam_protocol protocols[] = {
    {"--capnp FILE --root NAME", is_capnp, load_capnp, new_capnp_driver, NULL},
};

const seam_protocol *seam_protocol_of(const seam_settings *settings, seam_error *err)
{
    const seam_protocol *chosen = NULL;
    for (size_t i = 0; i < SEAM_COUNT(protocols); i++) {
        if (!protocols[i].is_chosen(settings))
            continue;
        if (chosen) {
            seam_error_set(err, "a target speaks one protocol: %s, or %s", chosen->usage,
                           protocols[i].usage);
            return NULL;
        }
        chosen = &protocols[i];
    }
    if (chosen)
        return chosen;
    seam_buffer choices = {0};
    for (size_t i = 0; i < SEAM_COUNT(protocols); i++)
        seam_buffer_printf(&choices, "%s%s", i ? ", or " : "", protocols[i].usage);
    seam_error_set(err, "say what the target speaks: %s", seam_buffer_text(&choices));
    seam_buffer_free(&choices);
    return NULL;
}
