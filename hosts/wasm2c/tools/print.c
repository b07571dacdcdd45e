#include "print.h"

#include <inttypes.h>
#include <math.h>

#include "../../c/tools/lines.h"
#include "../../c/tools/modes.h"

static void print_text(World *world, Slice text) {
    putchar('"');
    print_escaped(view(world, text), text.length);
    putchar('"');
}

static void print_number(double number) { printf("%.17g", number); }

static const Field *print_value(World *world, const Field *field);

static const Field *print_field(World *world, const Field *field) {
    print_text(world, field->name);
    putchar(':');
    return print_value(world, field);
}

// Gives the field after this one's contents.
static const Field *print_value(World *world, const Field *field) {
    Value value = field++->value;
    switch (value.kind) {
    case NOTHING: fputs("null", stdout); break;
    case BOOLEAN: fputs(value.boolean ? "true" : "false", stdout); break;
    case INTEGER: printf("%" PRId64, value.integer); break;
    case NUMBER: print_number(value.number); break;
    case TEXT: print_text(world, value.text); break;
    default:
        putchar(value.kind == ITEMS ? '[' : '{');
        for (uint32_t index = 0; index < value.count; index++) {
            if (index) putchar(',');
            field = (value.kind == ITEMS ? print_value : print_field)(world, field);
        }
        putchar(value.kind == ITEMS ? ']' : '}');
    }
    return field;
}

void as_outcomes(World *world, Slice list) {
    const Outcome *outcomes = view(world, list);
    fputs("\"outcomes\":[", stdout);
    for (uint32_t index = 0; index < list.length; index++) {
        fputs(index ? ",{\"name\":" : "{\"name\":", stdout);
        print_text(world, outcomes[index].name);
        fputs(",\"args\":{", stdout);
        const Field *first = view(world, outcomes[index].args);
        for (const Field *field = first; field < first + outcomes[index].args.length;) {
            if (field > first) putchar(',');
            field = print_field(world, field);
        }
        fputs("}}", stdout);
    }
    putchar(']');
}

void as_no_outcomes(World *world, Slice unset) {
    (void)unset;
    as_outcomes(world, (Slice){0, 0});
}

void as_answer(World *world, Slice fields) {
    fputs("\"value\":", stdout);
    print_value(world, view(world, fields));
}

void as_names(World *world, Slice list) {
    const Slice *names = view(world, list);
    fputs("\"value\":[", stdout);
    for (uint32_t index = 0; index < list.length; index++) {
        if (index) putchar(',');
        print_text(world, names[index]);
    }
    putchar(']');
}

void as_numbers(World *world, Slice list) {
    const double *numbers = view(world, list);
    fputs("\"value\":[", stdout);
    for (uint32_t index = 0; index < list.length; index++) {
        if (index) putchar(',');
        if (isnan(numbers[index])) fputs("null", stdout);
        else print_number(numbers[index]);
    }
    putchar(']');
}

void as_hexadecimal(World *world, Slice list) {
    const uint8_t *bytes = view(world, list);
    fputs("\"value\":\"", stdout);
    for (uint32_t index = 0; index < list.length; index++) printf("%02x", bytes[index]);
    putchar('"');
}

void print_result(World *world, Result result, Printer *printer) {
    if (result.failed) {
        print_error(view(world, result.value), result.value.length, view(world, result.message), result.message.length);
    } else {
        putchar('{');
        // The C library's printing of numbers obeys the mode.
        unset_float_mode(chosen_float_mode());
        printer(world, result.value);
        set_float_mode(chosen_float_mode());
        puts("}");
    }
    release(world, result);
}
