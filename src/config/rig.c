#include "config/rig.h"

#include "capnp/capnp.h"
#include "config/selection.h"
#include "model/script.h"
#include "os/files.h"
#include "target/process.h"

struct seam_protocol {
    bool (*is_chosen)(const seam_settings *settings);
    seam_schema *(*load)(seam_rig *rig, seam_error *err);
    seam_driver *(*new_driver)(const seam_rig *rig);
};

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
    return seam_capnp_load(&rig->arena, settings->capnp, settings->root,
                           settings->import_paths.items, settings->import_paths.count, err);
}

static seam_driver *new_capnp_driver(const seam_rig *rig)
{
    return seam_capnp_driver(rig->schema, false);
}

static const seam_protocol protocols[] = {
    {is_capnp, load_capnp, new_capnp_driver},
};

static bool load_dictionaries(seam_rig *rig, seam_error *err)
{
    const seam_words *paths = &rig->settings->dictionaries;
    for (size_t i = 0; i < paths->count; i++) {
        seam_bytes text;
        if (!seam_file_read(&rig->arena, paths->items[i], &text, err) ||
            !seam_dictionary_parse(&rig->dictionary, paths->items[i], text, err))
            return false;
    }
    return true;
}

bool seam_rig_load(seam_rig *rig, const seam_settings *settings,
                   const volatile sig_atomic_t *interrupted, seam_error *err)
{
    *rig = (seam_rig){.settings = settings, .interrupted = interrupted};
    for (size_t i = 0; i < SEAM_COUNT(protocols); i++)
        if (protocols[i].is_chosen(settings))
            rig->protocol = &protocols[i];
    if (!rig->protocol)
        return SEAM_FAIL(err, "say what the target speaks: --capnp FILE --root NAME");
    return (rig->schema = rig->protocol->load(rig, err)) &&
           seam_select_methods(rig->schema, settings, err) && load_dictionaries(rig, err);
}

bool seam_rig_attach(seam_rig *rig, seam_error *err)
{
    const seam_settings *settings = rig->settings;
    const seam_words *words = &settings->command;
    if (words->count == 0)
        return SEAM_FAIL(err, "say how to start the target, after '--': -- ./server {socket}");
    const char **command = seam_arena_alloc(&rig->arena, words->count + 1, sizeof *command);
    memcpy(command, words->items, words->count * sizeof *command);
    const seam_process_options options = {
        .command = command,
        .start_timeout = (int64_t)settings->start_timeout.value,
        .max_rss = settings->max_rss.value,
        .interrupted = rig->interrupted,
    };
    rig->executor.start_timeout = options.start_timeout;
    rig->executor.driver = rig->protocol->new_driver(rig);
    return (rig->executor.target = seam_process_target(&options, err)) != NULL;
}

void seam_rig_close(seam_rig *rig)
{
    seam_executor_free(&rig->executor);
    seam_dictionary_free(&rig->dictionary);
    seam_arena_free(&rig->arena);
}

seam_manners seam_rig_manners(const seam_rig *rig)
{
    const seam_target *target = rig->executor.target;
    return (seam_manners){.valid_only = rig->settings->valid_only,
                          .reconnects = target && target->reconnects};
}

bool seam_rig_read_conversation(const seam_rig *rig, seam_arena *arena, const char *path,
                                seam_conversation *conversation, seam_error *err)
{
    seam_bytes text;
    return seam_file_read(arena, path, &text, err) &&
           seam_script_parse(arena, rig->schema, path, text, conversation, err);
}

bool seam_rig_play(seam_rig *rig, seam_arena *arena, const seam_conversation *conversation,
                   seam_play_options options, seam_result *result, seam_error *err)
{
    if (!seam_executor_play(&rig->executor, arena, conversation, options, &result->play, err))
        return false;
    result->failures = seam_check(&result->play);
    return true;
}

seam_play_options seam_rig_replay_options(const seam_rig *rig)
{
    return (seam_play_options){
        .timeout = (int64_t)rig->settings->timeout.value, .careful = true, .then_exit = true};
}
