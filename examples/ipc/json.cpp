#include "json.hpp"

#include "bugs.hpp"

#include <charconv>
#include <cstdio>

namespace ipc
{
namespace
{

constexpr size_t maxDepth = 512;

bool isSurrogate(uint32_t point)
{
    return point >= 0xd800 && point <= 0xdfff;
}

void appendUtf8(std::string &out, uint32_t point)
{
    constexpr uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    out += static_cast<char>(leads[more] | point >> 6 * more);
    while (more-- > 0)
        out += static_cast<char>(0x80 | (point >> 6 * more & 0x3f));
}

// Each method returns whether the text is well-formed so far.
class Parser
{
public:
    explicit Parser(std::string_view text) : rest(text)
    {
    }

    bool document()
    {
        do {
            if (!element())
                return false;
            while (depth > 0 && punctuation(closers[depth - 1]))
                depth--;
        } while (depth > 0 && punctuation(','));
        skipSpace();
        return depth == 0 && rest.empty();
    }

    std::vector<Json::Token> tokens;

private:
    // Goes in through any opening brackets, as far as a scalar or an empty container.
    bool element()
    {
        for (;;) {
            if (depth > 0 && closers[depth - 1] == '}' && !(string() && punctuation(':')))
                return false;
            const char closer = punctuation('[') ? ']' : punctuation('{') ? '}' : '\0';
            if (closer == '\0')
                return !rest.empty() && rest[0] == '"' ? string() : bare();
            if (planted(Bug::JsonDepth) ? depth > maxDepth : depth >= maxDepth)
                return false;
            closers[depth++] = closer;
            if (punctuation(closer)) {
                depth--;
                return true;
            }
        }
    }

    bool take(std::string_view word)
    {
        if (rest.substr(0, word.size()) != word)
            return false;
        rest.remove_prefix(word.size());
        return true;
    }

    bool takeAll(std::string_view characters)
    {
        const size_t count = std::min(rest.find_first_not_of(characters), rest.size());
        rest.remove_prefix(count);
        return count > 0;
    }

    void skipSpace()
    {
        takeAll(" \t\r\n");
    }

    bool punctuation(char mark)
    {
        skipSpace();
        if (rest.empty() || rest[0] != mark)
            return false;
        rest.remove_prefix(1);
        tokens.push_back({false, {mark}});
        return true;
    }

    bool bare()
    {
        const char *start = rest.data();
        if (!take("null") && !take("true") && !take("false") && !number())
            return false;
        tokens.push_back({false, {start, rest.data()}});
        return true;
    }

    bool number()
    {
        constexpr std::string_view digits = "0123456789";
        take("-");
        if (!take("0") && !takeAll(digits))
            return false;
        if (take(".") && !takeAll(digits))
            return false;
        if (!take("e") && !take("E"))
            return true;
        if (!take("+"))
            take("-");
        return takeAll(digits);
    }

    bool string()
    {
        skipSpace();
        if (!take("\""))
            return false;
        std::string text;
        while (!rest.empty()) {
            const auto byte = static_cast<uint8_t>(rest[0]);
            rest.remove_prefix(1);
            if (byte == '"') {
                tokens.push_back({true, std::move(text)});
                return true;
            }
            uint32_t point = byte;
            if (byte < ' ' || (byte == '\\' && !escape(point)) || (byte > 0x7f && !utf8(point)))
                return false;
            appendUtf8(text, point);
        }
        return false;
    }

    bool escape(uint32_t &point)
    {
        constexpr std::string_view letters = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
        const size_t simple = rest.empty() ? letters.npos : letters.find(rest[0]);
        if (simple != letters.npos) {
            point = static_cast<uint8_t>(meanings[simple]);
            rest.remove_prefix(1);
            return true;
        }
        if (!take("u") || !fourDigits(point))
            return false;
        if (!isSurrogate(point))
            return true;
        uint32_t low = 0;
        if (point > 0xdbff || !take("\\u") || !fourDigits(low) || low < 0xdc00 || low > 0xdfff)
            return false;
        point = 0x10000 + ((point - 0xd800) << 10) + (low - 0xdc00);
        return true;
    }

    bool fourDigits(uint32_t &unit)
    {
        if (rest.size() < 4 ||
            std::from_chars(&rest[0], &rest[0] + 4, unit, 16).ptr != &rest[0] + 4)
            return false;
        rest.remove_prefix(4);
        return true;
    }

    // `point` arrives as the lead byte.
    bool utf8(uint32_t &point)
    {
        constexpr uint32_t least[] = {0, 0x80, 0x800, 0x10000};
        const size_t more = point >= 0xf0 ? 3 : point >= 0xe0 ? 2 : 1;
        if (point < 0xc0 || point >= 0xf8 || rest.size() < more)
            return false;
        point &= 0x3fU >> more;
        for (const char next : rest.substr(0, more)) {
            if ((next & 0xc0) != 0x80)
                return false;
            point = point << 6 | (next & 0x3f);
        }
        rest.remove_prefix(more);
        return point >= least[more] && point <= 0x10ffff && !isSurrogate(point);
    }

    std::string_view rest;
    size_t depth = 0;
    char closers[maxDepth] = {};
};

void writeString(std::string &out, const std::string &text)
{
    out += '"';
    for (const char c : text) {
        if (c == '"' || c == '\\')
            out += '\\';
        if (static_cast<uint8_t>(c) >= ' ') {
            out += c;
        } else {
            char escape[sizeof "\\u0000"];
            std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<uint8_t>(c));
            out += escape;
        }
    }
    out += '"';
}

} // namespace

std::optional<Json> Json::parse(std::string_view text)
{
    Parser parser(text);
    if (!parser.document())
        return std::nullopt;
    Json json;
    json.tokens = std::move(parser.tokens);
    return json;
}

std::string Json::write() const
{
    std::string out;
    for (const Token &token : tokens) {
        if (token.quoted)
            writeString(out, token.text);
        else
            out += token.text;
    }
    return out;
}

} // namespace ipc
