// The part of jansson that the model readers call, over the browser's JSON.parse. The values stay
// in the script; here each is a handle.
#include <jansson.h>
#include <stdio.h>

typedef struct node {
    json_t head;
    int handle;
    char *text;
    struct node *root, *next; // every node that was looked up lives as long as its document
} node;

// Each gives a handle, or -1 for no value.
int IMPORT(json_parse)(const char *text, size_t size);
int IMPORT(json_member)(int handle, const char *key);
int IMPORT(json_item)(int handle, size_t index);

json_type IMPORT(json_type)(int handle);
size_t IMPORT(json_length)(int handle);
double IMPORT(json_number)(int handle);
char *IMPORT(json_text)(int handle); // from malloc
void IMPORT(json_release)(int handle);

static json_t *wrap(int handle, const json_t *parent) {
    node *made = handle < 0 ? NULL : calloc(1, sizeof *made);
    if (!made) {
        return NULL;
    }
    *made = (node){{host_json_type(handle), 1}, handle, .root = made};
    made->text = json_is_string(&made->head) ? host_json_text(handle) : NULL;
    if (parent) {
        made->root = ((const node *)parent)->root;
        made->next = made->root->next;
        made->root->next = made;
    }
    return &made->head;
}

static int handle_of(const json_t *value) {
    return ((const node *)value)->handle;
}

void json_delete(json_t *json) {
    for (node *at = (node *)json, *next; at; at = next) {
        next = at->next;
        host_json_release(at->handle);
        free(at->text);
        free(at);
    }
}

json_t *json_loadb(const char *buffer, size_t buflen, size_t flags, json_error_t *error) {
    (void)flags;
    if (error) {
        snprintf(error->text, sizeof error->text, "it is not JSON");
    }
    return wrap(host_json_parse(buffer, buflen), NULL);
}

// JSON.parse takes nothing after the value. Where more text follows, the value ends its line.
json_t *json_loads(const char *input, size_t flags, json_error_t *error) {
    size_t size = flags & JSON_DISABLE_EOF_CHECK ? strcspn(input, "\n") : strlen(input);
    return json_loadb(input, size, flags, error);
}

json_t *json_object_get(const json_t *object, const char *key) {
    return json_is_object(object) ? wrap(host_json_member(handle_of(object), key), object) : NULL;
}

size_t json_array_size(const json_t *array) {
    return json_is_array(array) ? host_json_length(handle_of(array)) : 0;
}

json_t *json_array_get(const json_t *array, size_t index) {
    return json_is_array(array) ? wrap(host_json_item(handle_of(array), index), array) : NULL;
}

const char *json_string_value(const json_t *string) {
    return string ? ((const node *)string)->text : NULL;
}

double json_number_value(const json_t *json) {
    return json_is_number(json) ? host_json_number(handle_of(json)) : 0;
}

json_int_t json_integer_value(const json_t *integer) {
    return json_is_integer(integer) ? (json_int_t)json_number_value(integer) : 0;
}
