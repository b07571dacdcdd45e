// The TagalongWorld node.

#ifndef WORLD_H
#define WORLD_H

#include <tagalong.h>

#include "variant.h"

#define CLASS_NAME "TagalongWorld"

enum { MOST_PARAMETERS = 4 };

typedef enum { PACK_PATH, WORLD_SEED, LANGUAGE, NO_JIT, MEMORY_BYTES, TIME_MILLISECONDS, SETTING_COUNT } Setting;

typedef struct {
    Variant self;
    uint64_t id;
    Variant settings[SETTING_COUNT];
    // Both are NULL until a pack is opened. Other nodes may share the pack.
    TagalongPack *pack;
    TagalongWorld *world;
    Variant manifest, shapes;
    // By outcome, the name of its own signal.
    Variant signals;
    // Outcomes still to be signalled.
    Variant pending;
    bool is_signalling;
    Variant last_error;
} Node;

typedef struct Method Method;

// One call from a script. Its arguments are all there, and have their parameters' types.
typedef struct {
    Node *node;
    const Method *method;
    Variant args[MOST_PARAMETERS];
    // Null, or {code, message}.
    Variant error;
} Call;

typedef struct {
    const char *name;
    // NIL takes anything.
    Type type;
    // Its key in a line of script.
    const char *key;
} Parameter;

struct Method {
    const char *name;
    // If it fails, what it gives is replaced by an empty value of the type `gives`.
    Variant (*perform)(Call *);
    Type gives;
    // The parameters after these default to empty values.
    int required;
    Parameter parameters[MOST_PARAMETERS];
    enum {
        NEEDS_WORLD,
        NEEDS_NODE,
        // It only reads or writes the node's own fields, and leaves the last error alone.
        ACCESSOR,
        STATIC,
    } kind;
    Setting setting;
};

// Ends with one that has no name.
extern const Method METHODS[];

Variant get_setting(Call *call);
Variant set_setting(Call *call);

// Makes the call, emits its signals and drops its arguments.
Variant perform(Call *call);
void open_on_entering_tree(Node *node);

// Gives each of the pack's outcomes a signal.
void add_signals(Node *node);
// A handler may free the node: check `is_alive` with its id before touching it again.
void signal_outcomes(Node *node, const Variant *outcomes);
void signal_failure(Node *node, const Variant *error);
bool is_alive(uint64_t id);

#endif
