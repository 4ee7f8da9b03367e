// A command line, and Cap'n Proto RPC in each of the ways that Seam connects. Knows nothing
// of any schema.
#pragma once

#include <capnp/capability.h>
#include <kj/function.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace ipc
{

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The words of a command line, taken from the left. A missing or bad value throws UsageError.
class Arguments
{
public:
    Arguments(int argc, char **argv);

    bool empty() const;

    // Takes the next word if it is `option`.
    bool take(std::string_view option);
    const char *takeValue();
    uint64_t takeNumber(uint64_t limit);

private:
    char **next;
    char **end;
};

// What a server gives one connection.
struct Root {
    Root(
        capnp::Capability::Client object, kj::Function<void()> onEnd = [] {})
        : object(kj::mv(object)), onEnd(kj::mv(onEnd))
    {
    }

    capnp::Capability::Client object;
    // Calls outlive their connection, so this is the place to end those that would wait for ever.
    kj::Function<void()> onEnd;
};

using RootFactory = kj::Function<Root()>;
using RootUser = kj::Function<void(capnp::Capability::Client, kj::WaitScope &)>;

class Endpoint
{
public:
    // Takes PATH, --fd N, --port N (on loopback) or --stdio.
    void takeFrom(Arguments &arguments);

    // Gives each connection a root of its own. Returns on SIGTERM or, with --fd and --stdio, when
    // the peer leaves. By then every connection is destroyed, so LeakSanitizer can have its say.
    void serve(RootFactory makeRoot) const;

    // Connects as the client, and disconnects when `use` returns.
    void connect(RootUser use) const;

private:
    bool isSet() const;

    std::string address;
    int descriptor = -1;
    bool stdio = false;
};

// Runs `body`, prints what it throws, and returns the exit status.
int runMain(int argc, char **argv, const char *usage, void (*body)(Arguments &));

} // namespace ipc
