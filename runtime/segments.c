/* Which module an address belongs to, so that places in the code do not move with ASLR. */
#include "runtime.h"

#include <link.h>

enum { MOST_SEGMENTS = 1024 };

/* Only ever appended to, under the loader's lock, so readers need none. */
static seam_rt_segment segments[MOST_SEGMENTS];
static size_t segment_count;

const seam_rt_segment *seam_rt_segment_at(uintptr_t address)
{
    const size_t count = __atomic_load_n(&segment_count, __ATOMIC_ACQUIRE);
    for (size_t i = 0; i < count; i++)
        if (address - segments[i].start < segments[i].size)
            return &segments[i];
    return NULL;
}

/* No string functions here: they would call the comparison hooks. */
static seam_rt_segment describe_module(const struct dl_phdr_info *module)
{
    const char *name = module->dlpi_name;
    for (const char *at = name; *at; at++)
        if (*at == '/')
            name = at + 1;
    static const char libc[] = "libc.so";
    size_t same = 0;
    while (libc[same] && libc[same] == name[same])
        same++;
    seam_rt_segment segment = {
        .base = module->dlpi_addr, .path = module->dlpi_name, .is_libc = !libc[same]};
    for (; *name; name++)
        segment.id = seam_rt_mix(segment.id, (uint8_t)*name);
    return segment;
}

static int add_module(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    (void)context;
    seam_rt_segment segment = describe_module(module);
    for (size_t i = 0; i < module->dlpi_phnum && segment_count < MOST_SEGMENTS; i++) {
        const ElfW(Phdr) *header = &module->dlpi_phdr[i];
        segment.start = module->dlpi_addr + header->p_vaddr;
        segment.size = header->p_memsz;
        if (header->p_type != PT_LOAD || (header->p_flags & PF_W) || segment.size == 0 ||
            seam_rt_segment_at(segment.start))
            continue;
        segments[segment_count] = segment;
        __atomic_store_n(&segment_count, segment_count + 1, __ATOMIC_RELEASE);
    }
    return 0;
}

void seam_rt_find_segments(void)
{
    dl_iterate_phdr(add_module, NULL);
}

const seam_rt_segment *seam_rt_code_at(uintptr_t pc)
{
    const seam_rt_segment *segment = seam_rt_segment_at(pc);
    if (segment)
        return segment;
    seam_rt_find_segments();
    return seam_rt_segment_at(pc);
}

const seam_rt_segment *seam_rt_segment_below(uintptr_t address)
{
    seam_rt_find_segments();
    const size_t count = __atomic_load_n(&segment_count, __ATOMIC_ACQUIRE);
    const seam_rt_segment *nearest = NULL;
    for (size_t i = 0; i < count; i++)
        if (segments[i].start <= address && (!nearest || segments[i].start > nearest->start))
            nearest = &segments[i];
    return nearest;
}
