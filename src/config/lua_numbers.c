#include "config/lua_numbers.h"

#include "model/print.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

static const char wide_type[] = "wide number";
static const char by_spelling = 0; /* its address is the registry's key for the table of them */

/* Every integer of this many digits fits a seam_int. */
enum { MOST_DIGITS = 38 };

static void push_wide(lua_State *L, seam_bytes spelling)
{
    luaL_checkstack(L, 5, NULL);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &by_spelling);
    lua_pushlstring(L, spelling.data, spelling.size);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pop(L, 1);
        char *text = lua_newuserdatauv(L, spelling.size + 1, 0);
        memcpy(text, spelling.data, spelling.size);
        text[spelling.size] = '\0';
        luaL_setmetatable(L, wide_type);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, text);
    }
    lua_remove(L, -2);
}

static void push_integer(lua_State *L, seam_int integer)
{
    if (integer >= LUA_MININTEGER && integer <= LUA_MAXINTEGER) {
        lua_pushinteger(L, (lua_Integer)integer);
        return;
    }
    seam_buffer *text = &seam_lua_of(L)->text;
    text->size = 0;
    seam_print_integer(text, integer);
    push_wide(L, seam_buffer_bytes(text));
}

static bool parse_integer(const char *text, seam_int *integer)
{
    const bool negative = *text == '-';
    const size_t length = strspn(text + negative, "0123456789");
    if (length == 0 || length > MOST_DIGITS || text[negative + length] != '\0')
        return false;
    *integer = 0;
    for (text += negative; *text; text++)
        *integer = *integer * 10 + (negative ? '0' - *text : *text - '0');
    return true;
}

/* Whether the float says all that the spelling does. */
static bool float_will_do(lua_State *L, seam_bytes spelling, double real)
{
    size_t digits = 0;
    for (const char *c = spelling.data; *c && tolower((uint8_t)*c) != 'e'; c++)
        digits += isdigit((uint8_t)*c) && (digits > 0 || *c != '0');
    return digits == 0 || (digits <= DBL_DIG && isnormal(real)) ||
           seam_bytes_equal(spelling, seam_value_real(&seam_lua_of(L)->scratch, real, 64)->bytes);
}

void seam_lua_push_number(lua_State *L, const seam_value *value)
{
    seam_int integer;
    if (value->kind == SEAM_VALUE_INTEGER)
        push_integer(L, value->integer);
    else if (parse_integer(value->bytes.data, &integer) && integer != 0) /* -0 is a float */
        push_integer(L, integer);
    else if (float_will_do(L, value->bytes, seam_value_to_double(value)))
        lua_pushnumber(L, seam_value_to_double(value));
    else
        push_wide(L, value->bytes);
}

const char *seam_lua_wide_spelling(lua_State *L, int index)
{
    return luaL_testudata(L, index, wide_type);
}

bool seam_lua_to_integer(lua_State *L, int index, seam_int *integer)
{
    if (lua_isinteger(L, index)) {
        *integer = lua_tointeger(L, index);
        return true;
    }
    const char *spelling = seam_lua_wide_spelling(L, index);
    return spelling && parse_integer(spelling, integer);
}

static _Noreturn void fail_inexact(lua_State *L)
{
    seam_lua_fail(L, "this cannot be done exactly with %s and %s; see seam.u64",
                  luaL_tolstring(L, 1, NULL), luaL_tolstring(L, 2, NULL));
}

static double to_double(lua_State *L, int index)
{
    const char *spelling = seam_lua_wide_spelling(L, index);
    if (!spelling && lua_type(L, index) != LUA_TNUMBER)
        seam_lua_fail(L, "attempt to compare number with %s", luaL_typename(L, index));
    return spelling ? strtod(spelling, NULL) : lua_tonumber(L, index);
}

/* An operand whose nearest float is `real`, and equals that of the other operand. */
static seam_int break_tie(lua_State *L, int index, double real)
{
    seam_int integer;
    if (seam_lua_to_integer(L, index, &integer))
        return integer;
    if (lua_type(L, index) != LUA_TNUMBER || !(fabs(real) < 0x1p127))
        fail_inexact(L);
    return (seam_int)real;
}

static int compare(lua_State *L, bool or_equal)
{
    const double a = to_double(L, 1), b = to_double(L, 2);
    if (a != b)
        lua_pushboolean(L, a < b);
    else if (lua_rawequal(L, 1, 2))
        lua_pushboolean(L, or_equal);
    else
        lua_pushboolean(L, break_tie(L, 1, a) < break_tie(L, 2, b) + or_equal);
    return 1;
}

static int wide_less(lua_State *L)
{
    return compare(L, false);
}

static int wide_at_most(lua_State *L)
{
    return compare(L, true);
}

/* Lua's division rounds down, and its remainder has the sign of the divisor. */
static bool calculate(int operation, seam_int a, seam_int b, seam_int *result)
{
    switch (operation) {
    case LUA_OPADD:
        return !__builtin_add_overflow(a, b, result);
    case LUA_OPSUB:
        return !__builtin_sub_overflow(a, b, result);
    case LUA_OPMUL:
        return !__builtin_mul_overflow(a, b, result);
    case LUA_OPUNM:
        *result = -a;
        return true;
    case LUA_OPIDIV:
    case LUA_OPMOD:
        if (b == 0)
            return false;
        *result = a / b - (a % b != 0 && (a < 0) != (b < 0));
        if (operation == LUA_OPMOD)
            *result = a - *result * b;
        return true;
    default:
        return false;
    }
}

static int wide_arithmetic(lua_State *L)
{
    seam_int a, b, result;
    if (!seam_lua_to_integer(L, 1, &a) || !seam_lua_to_integer(L, 2, &b) ||
        !calculate((int)lua_tointeger(L, lua_upvalueindex(1)), a, b, &result))
        fail_inexact(L);
    push_integer(L, result);
    if (!seam_lua_to_integer(L, -1, &result))
        fail_inexact(L);
    return 1;
}

static int wide_to_string(lua_State *L)
{
    lua_pushstring(L, luaL_checkudata(L, 1, wide_type));
    return 1;
}

static int wide_join(lua_State *L)
{
    for (int i = 1; i <= 2; i++) {
        if (!lua_isstring(L, i) && !seam_lua_wide_spelling(L, i))
            seam_lua_fail(L, "attempt to concatenate a %s value", luaL_typename(L, i));
        luaL_tolstring(L, i, NULL);
    }
    lua_concat(L, 2);
    return 1;
}

static bool is_u64(seam_int integer)
{
    return integer >= 0 && integer <= UINT64_MAX;
}

static uint64_t check_u64(lua_State *L, int index)
{
    seam_int integer = 0;
    luaL_checkany(L, index);
    if (!seam_lua_to_integer(L, index, &integer) || !is_u64(integer))
        luaL_argerror(L, index, lua_pushfstring(L, "%s is no u64", luaL_tolstring(L, index, NULL)));
    return (uint64_t)integer;
}

static int push_outcome(lua_State *L, uint64_t result, bool overflowed)
{
    push_integer(L, result);
    lua_pushboolean(L, overflowed);
    return 2;
}

static int u64_add(lua_State *L)
{
    const uint64_t a = check_u64(L, 1), b = check_u64(L, 2);
    return push_outcome(L, a + b, a + b < a);
}

static int u64_sub(lua_State *L)
{
    const uint64_t a = check_u64(L, 1), b = check_u64(L, 2);
    return push_outcome(L, a - b, b > a);
}

static int u64_mul(lua_State *L)
{
    const uint64_t a = check_u64(L, 1), b = check_u64(L, 2);
    return push_outcome(L, a * b, a > 0 && b > UINT64_MAX / a);
}

static int u64_is(lua_State *L)
{
    seam_int integer;
    lua_pushboolean(L, seam_lua_to_integer(L, 1, &integer) && is_u64(integer));
    return 1;
}

static int u64_parse(lua_State *L)
{
    size_t size;
    seam_int integer;
    luaL_checktype(L, 1, LUA_TSTRING);
    const char *text = lua_tolstring(L, 1, &size);
    const size_t zeros = strspn(text, "0");
    if (size > 0 && strspn(text, "0123456789") == size &&
        parse_integer(text + SEAM_MIN(zeros, size - 1), &integer) && is_u64(integer))
        push_integer(L, integer);
    else
        lua_pushnil(L);
    return 1;
}

static int u64_bits(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)check_u64(L, 1));
    return 1;
}

static int u64_from_bits(lua_State *L)
{
    push_integer(L, (uint64_t)luaL_checkinteger(L, 1));
    return 1;
}

static void make_wide_type(lua_State *L)
{
    static const luaL_Reg methods[] = {{"__lt", wide_less},
                                       {"__le", wide_at_most},
                                       {"__tostring", wide_to_string},
                                       {"__concat", wide_join},
                                       {0}};
    static const char *const operations[] = {
        [LUA_OPADD] = "__add",   [LUA_OPSUB] = "__sub",   [LUA_OPMUL] = "__mul",
        [LUA_OPMOD] = "__mod",   [LUA_OPPOW] = "__pow",   [LUA_OPDIV] = "__div",
        [LUA_OPIDIV] = "__idiv", [LUA_OPBAND] = "__band", [LUA_OPBOR] = "__bor",
        [LUA_OPBXOR] = "__bxor", [LUA_OPSHL] = "__shl",   [LUA_OPSHR] = "__shr",
        [LUA_OPUNM] = "__unm",   [LUA_OPBNOT] = "__bnot"};
    luaL_newmetatable(L, wide_type);
    luaL_setfuncs(L, methods, 0);
    for (size_t i = 0; i < SEAM_COUNT(operations); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcclosure(L, wide_arithmetic, 1);
        lua_setfield(L, -2, operations[i]);
    }
    lua_pop(L, 1);
}

void seam_lua_open_numbers(lua_State *L)
{
    static const luaL_Reg functions[] = {{"add", u64_add},
                                         {"sub", u64_sub},
                                         {"mul", u64_mul},
                                         {"is", u64_is},
                                         {"parse", u64_parse},
                                         {"bits", u64_bits},
                                         {"from_bits", u64_from_bits},
                                         {0}};
    make_wide_type(L);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &by_spelling);

    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    push_integer(L, UINT64_MAX);
    lua_setfield(L, -2, "max");
    lua_setfield(L, -2, "u64");
}
