// Outcomes and failures as signals.

#include "world.h"

bool is_alive(uint64_t id) { return engine.object_get_instance_from_id(id) != NULL; }

static bool is_true(Variant answer) { return type_of(&answer) == BOOL && as_bool(&answer); }

void add_signals(Node *node) {
    Variant outcomes = field(&node->manifest, "outcomes");
    Variant classes = singleton("ClassDB"), class_name = string(CLASS_NAME);
    Variant hyphen = string("-"), underscore = string("_");
    replace(&node->signals, empty(DICTIONARY));
    for (int64_t index = 0, count = size_of(&outcomes); index < count; index++) {
        Variant outcome = item(&outcomes, index), name = field(&outcome, "name");
        Variant signal = CALL(&name, "replace", &hyphen, &underscore);
        // An outcome called `ready` must not pass for the node's own signal.
        if (!is_true(CALL(&classes, "class_has_signal", &class_name, &signal))) {
            // A script on the node may declare it, and so does an earlier pack.
            if (!is_true(CALL(&node->self, "has_signal", &signal))) drop(CALL(&node->self, "add_user_signal", &signal));
            put(&node->signals, copy(&name), converted(STRING_NAME, &signal));
        }
        drop(outcome), drop(name), drop(signal);
    }
    drop(outcomes), drop(classes), drop(class_name), drop(hyphen), drop(underscore);
}

static void emit(const Variant *self, Variant signal, Variant args) {
    drop(CALL(&args, "push_front", &signal));
    Variant method = string("emit_signal");
    drop(CALL(self, "callv", &method, &args));
    drop(method), drop(signal), drop(args);
}

static Variant pair(Variant first, Variant second) {
    Variant both = empty(ARRAY);
    push(&both, first);
    push(&both, second);
    return both;
}

// Gives false if a handler freed the node.
static bool signal_outcome(Node *node, Variant outcome) {
    uint64_t id = node->id;
    Variant self = copy(&node->self), name = field(&outcome, "name"), args = field(&outcome, "args");
    Variant own_signal = lookup(&node->signals, &name), values = call_with(&args, "values", NULL, 0);
    emit(&self, string("outcome"), pair(name, args));
    if (type_of(&own_signal) != NIL && is_alive(id)) emit(&self, copy(&own_signal), copy(&values));
    drop(own_signal), drop(values), drop(outcome), drop(self);
    return is_alive(id);
}

void signal_outcomes(Node *node, const Variant *outcomes) {
    drop(CALL(&node->pending, "append_array", outcomes));
    // When a handler makes a call, its outcomes wait behind those that happened before them.
    if (node->is_signalling) return;
    node->is_signalling = true;
    for (int64_t index = 0; index < size_of(&node->pending); index++) {
        if (!signal_outcome(node, item(&node->pending, index))) return;
    }
    drop(call_with(&node->pending, "clear", NULL, 0));
    node->is_signalling = false;
}

void signal_failure(Node *node, const Variant *error) {
    Variant self = copy(&node->self);
    emit(&self, string("failed"), pair(field(error, "code"), field(error, "message")));
    drop(self);
}
