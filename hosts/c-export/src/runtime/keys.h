// Checks the keys of a line of script, and copies their values into a module.

#ifndef TAGALONG_KEYS_H
#define TAGALONG_KEYS_H

#include "json.h"

// A key that is missing or has the wrong type spoils the line, and the first such mistake is the thread's error.
typedef struct {
    Token *object;
    const char *verb;
    bool is_spoilt;
} Keys;

// What a key that is left out or `null` reads as: no text, no items, false and 0.
static const Token ABSENT = {KIND_NOTHING, false, false, true, false, {"", 0}, {"", 0}, 0, 0, 0, 1};

static void spoil(Keys *keys, const char *before, const char *name, const char *after) {
    if (!keys->is_spoilt) fail_naming("bad-script-line", before, text_of(name), after);
    keys->is_spoilt = true;
}

static const Token *any_value(Keys *keys, const char *name) {
    Token *token = field_of(keys->object, text_of(name));
    if (!token) return &ABSENT;
    token->is_taken = true;
    return token;
}

static const Token *optional(Keys *keys, const char *name, Kind kind) {
    static const char *const DEMANDS[] = {
        " takes null", " takes true or false", " takes an integer", " takes a number",
        " takes text", " takes a list",        " takes an object",
    };
    const Token *token = any_value(keys, name);
    if (token->kind == kind) return token;
    if (token->kind != KIND_NOTHING) spoil(keys, "", name, DEMANDS[kind]);
    return &ABSENT;
}

static Text required_name(Keys *keys, const char *name) {
    const Token *token = optional(keys, name, KIND_TEXT);
    if (token == &ABSENT) spoil(keys, "this line needs a name as its ", name, "");
    return token->text;
}

static bool is_numeric(const Token *token) { return token->kind == KIND_INTEGER || token->kind == KIND_NUMBER; }

// A call asks this once it has taken its keys, and before it puts anything into the module.
static bool is_sound(const Keys *keys) {
    if (keys->is_spoilt) return false;
    const Token *end = keys->object + keys->object->size;
    for (const Token *key = keys->object + 1; key < end; key += key->size) {
        if (key->is_taken) continue;
        fail_naming("bad-script-line", "", text_of(keys->verb), " takes no `");
        extend_message(key->name);
        extend_message(text_of("`"));
        return false;
    }
    return true;
}

static Value put_value(Instance *instance, const Token *token) {
    Value value = ZEROED;
    value.kind = (uint8_t)token->kind;
    switch (token->kind) {
    case KIND_NOTHING: break;
    case KIND_BOOLEAN: value.as.boolean = token->boolean; break;
    case KIND_INTEGER: value.as.integer = (int64_t)(token->is_negative ? 0 - token->magnitude : token->magnitude); break;
    case KIND_NUMBER: value.as.number = token->number; break;
    case KIND_TEXT: value.as.text = put_text(instance, token->text); break;
    case KIND_ITEMS:
    case KIND_FIELDS: value.as.count = (uint32_t)token->count; break;
    }
    return value;
}

static Slice put_fields(Instance *instance, const Token *tokens, size_t count) {
    Slice list = allocate_list(instance, count, sizeof(Field), 8);
    for (uint32_t index = 0; index < list.length; index++) {
        Field field;
        field.name = put_text(instance, tokens[index].name);
        field.value = put_value(instance, tokens + index);
        write_item(instance, list, index, &field, sizeof field);
    }
    return list;
}

static Slice put_contents(Instance *instance, const Token *object) {
    return put_fields(instance, object + 1, object->size - 1);
}

// A key that is itself a list or object goes without its contents, and the module refuses it.
static Slice put_path(Instance *instance, const Token *path) {
    Slice list = allocate_list(instance, path->count, sizeof(Value), 8);
    const Token *key = path + 1;
    for (uint32_t index = 0; index < list.length; index++, key += key->size) {
        Value value = put_value(instance, key);
        write_item(instance, list, index, &value, sizeof value);
    }
    return list;
}

static Slice put_names(Instance *instance, const Token *names) {
    Slice list = allocate_list(instance, names->count, sizeof(Slice), 4);
    for (uint32_t index = 0; index < list.length; index++) {
        Slice name = put_text(instance, names[1 + index].text);
        write_item(instance, list, index, &name, sizeof name);
    }
    return list;
}

// `null` stands for NaN.
static Slice put_numbers(Instance *instance, const Token *numbers) {
    Slice list = allocate_list(instance, numbers->count, sizeof(double), 8);
    for (uint32_t index = 0; index < list.length; index++) {
        double number = is_numeric(numbers + 1 + index) ? numbers[1 + index].number : (double)NAN;
        write_item(instance, list, index, &number, sizeof number);
    }
    return list;
}

static void pass_optional_text(Arguments *arguments, Instance *instance, const Token *token) {
    pass_word(arguments, token != &ABSENT);
    pass_slice(arguments, put_text(instance, token->text));
}

#endif
