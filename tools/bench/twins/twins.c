/* C twins of four workloads: the same object graphs and checksums as those in Java and Go.
 * The last line on standard error gives the collector's cost. */
#ifdef ON_BOEHM
#include "tools/bench/twins/on_boehm.h"
#else
#include "tools/bench/twins/on_tenure.h"
#endif

#include <inttypes.h>
#include <string.h>

static uint64_t step(uint64_t *seed)
{
    return *seed = *seed * 6364136223846793005u + 1442695040888963407u;
}

/* ---- Trees: short-lived binary trees of many depths beside one long-lived tree ---- */

typedef struct {
    HEADER
    field left, right;
} tree;

static type tree_type;

static tree *build(int depth)
{
    tree *node = make(tree_type);
    if (depth == 0)
        return node;
    SCOPE;
    root parent = hold(node);
    tree *left = build(depth - 1);
    set(&((tree *)held(parent))->left, left);
    tree *right = build(depth - 1);
    set(&((tree *)held(parent))->right, right);
    return held(parent);
}

static int64_t count(const tree *node)
{
    const tree *left = get(&node->left);
    return left == NULL ? 1 : 1 + count(left) + count(get(&node->right));
}

static int64_t trees(void)
{
    const int max = 20;
    tree_type = describe(sizeof(tree), 2);
    root kept = hold(build(max));
    int64_t sum = 0;
    for (int depth = 4; depth <= max; depth += 4)
        for (int i = 0; i < 4 << (max - depth); i++)
            sum += count(build(depth));
    return sum + count(held(kept));
}

/* ---- Search: a persistent search tree, each update of which copies a path ---- */

typedef struct {
    HEADER
    field left, right, value;
    int32_t key;
} entry;

typedef struct {
    HEADER
    int64_t numbers[4];
} value;

static type entry_type;

static entry *make_entry(root left, root right, int32_t key, root payload)
{
    entry *made = make(entry_type);
    set(&made->left, held(left));
    set(&made->right, held(right));
    set(&made->value, held(payload));
    made->key = key;
    return made;
}

static entry *put(const entry *node, int32_t key, root payload)
{
    SCOPE;
    if (node == NULL)
        return make_entry(hold(NULL), hold(NULL), key, payload);
    int32_t node_key = node->key;
    root left = hold(get(&node->left)), right = hold(get(&node->right));
    if (key == node_key)
        return make_entry(left, right, key, payload);
    root kept = hold(get(&node->value));
    root *side = key < node_key ? &left : &right;
    replace(side, put(held(*side), key, payload));
    return make_entry(left, right, node_key, kept);
}

static int64_t total(const entry *node)
{
    if (node == NULL)
        return 0;
    return ((value *)get(&node->value))->numbers[0] + total(get(&node->left)) + total(get(&node->right));
}

static int64_t search(void)
{
    entry_type = describe(sizeof(entry), 3);
    type value_type = describe(sizeof(value), 0);
    root top = hold(NULL), payload = hold(NULL);
    uint64_t seed = 2;
    for (int64_t i = 0; i < 2000000; i++) {
        replace(&payload, make(value_type));
        ((value *)held(payload))->numbers[0] = i;
        replace(&top, put(held(top), (int32_t)(step(&seed) >> 44), payload));
    }
    return total(held(top));
}

/* ---- Graph: a large random graph whose labels are replaced at random ---- */

#define VERTICES 2000000

typedef struct {
    HEADER
    field previous;
    int64_t value;
} label;

typedef struct {
    HEADER
    field a, b, label;
} vertex;

static vertex *vertex_at(root vertices, uint64_t index)
{
    return get(&elements(held(vertices))[index]);
}

static vertex *pick(root vertices, uint64_t *seed)
{
    return vertex_at(vertices, (step(seed) >> 33) % VERTICES);
}

static int64_t graph(void)
{
    type vertex_type = describe(sizeof(vertex), 3), label_type = describe(sizeof(label), 1);
    root vertices = hold(make_array(VERTICES));
    uint64_t seed = 3;
    for (int i = 0; i < VERTICES; i++) {
        vertex *made = make(vertex_type);
        set(&elements(held(vertices))[i], made);
    }
    for (int i = 0; i < VERTICES; i++) {
        poll_collector();
        set(&vertex_at(vertices, i)->a, pick(vertices, &seed));
        set(&vertex_at(vertices, i)->b, pick(vertices, &seed));
    }
    for (int64_t i = 0; i < 30000000; i++) {
        label *made = make(label_type);
        made->value = i;
        set(&((vertex *)get(&pick(vertices, &seed)->a))->label, made);
    }
    int64_t sum = 0;
    for (int i = 0; i < VERTICES; i++) {
        poll_collector();
        const label *found = get(&((vertex *)get(&vertex_at(vertices, i)->b))->label);
        sum += found != NULL ? found->value : 0;
    }
    return sum;
}

/* ---- Window: a sliding window of 1 KiB messages ---- */

#define WINDOW 100000

typedef struct {
    HEADER
    int8_t bytes[1024];
} message;

static int64_t window(void)
{
    type message_type = describe(sizeof(message), 0);
    root messages = hold(make_array(WINDOW));
    int64_t sum = 0;
    for (int i = 0; i < 3000000; i++) {
        int slot = i % WINDOW;
        const message *old = get(&elements(held(messages))[slot]);
        sum += old != NULL ? old->bytes[slot & 1023] : 0;
        message *made = make(message_type);
        set(&elements(held(messages))[slot], made);
        made->bytes[slot & 1023] = (int8_t)i;
    }
    return sum;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int64_t (*run)(void);
    } twins[] = {{"Trees", trees}, {"Search", search}, {"Graph", graph}, {"Window", window}};

    for (size_t i = 0; argc > 1 && i < sizeof twins / sizeof *twins; i++) {
        if (strcmp(argv[1], twins[i].name) == 0 && memory_start(argc - 2, argv + 2)) {
            printf("%" PRId64 "\n", twins[i].run());
            memory_report();
            return 0;
        }
    }
    fprintf(stderr, "usage: %s Trees|Search|Graph|Window" OPTIONS "\n", argv[0]);
    return 2;
}
