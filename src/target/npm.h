/* Letting npx start an installed package where it can neither write its cache nor go online. */
#ifndef SEAM_TARGET_NPM_H
#define SEAM_TARGET_NPM_H

#include "target/command.h"
#include "target/sandbox.h"

/* Settings for npm where the user has made none: "NAME=value", then NULL. */
const char *const *seam_npm_defaults(seam_arena *arena, const seam_command *command,
                                     const seam_sandbox *sandbox);

/* npm rewrites its cache's index even to read it, and locks a package to run it. For a command that
 * names npx and a package that npx has cached, this makes a cache in the scratch folder with copies
 * of those two, and returns the setting that points to it. Otherwise NULL. */
const char *seam_npm_mirror_cache(seam_arena *arena, const seam_command *command,
                                  const seam_sandbox *sandbox);

#endif
