// JSON as RFC 8259 has it, in strict UTF-8, with at most 512 open brackets. Numbers keep their
// spelling, and objects keep their order and their duplicate keys.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ipc
{

class Json
{
public:
    struct Token {
        bool quoted;
        std::string text; // a string's decoded contents; otherwise punctuation, a number or a word
    };

    static std::optional<Json> parse(std::string_view text);

    // With no white space, and no escapes but those that are needed.
    std::string write() const;

private:
    std::vector<Token> tokens = {{false, "null"}};
};

} // namespace ipc
