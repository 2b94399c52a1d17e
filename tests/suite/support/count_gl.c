// Preloaded into a host, this counts the calls of every OpenGL function that was looked up by name, as postfx looks
// up all of its own.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// Every call of this thread, and those among them that ask for something.
_Thread_local unsigned long counted_gl_calls[2];

// On x86-64 and Arm, a function of this type hands on the arguments of any OpenGL function.
#define WORDS(kind) kind a, kind b, kind c, kind d, kind e, kind f, kind g, kind h, kind i, kind j, kind k, kind l
#define PARAMETERS WORDS(long), double m, double n, double o, double p
typedef long (*Function)(PARAMETERS);

enum { MOST = 2048 };
static Function (*real_look_up)(const char *name);
static Function real[MOST];
static char *names[MOST];
static int asks[MOST];

#define COUNTER(id) \
    static long count_##id(PARAMETERS) { \
        counted_gl_calls[0]++; \
        counted_gl_calls[1] += asks[0##id]; \
        return real[0##id](WORDS(), m, n, o, p); \
    }
#define ENTRY(id) count_##id,
// Each `id` is four octal digits.
#define EIGHT(each, id) each(id##0) each(id##1) each(id##2) each(id##3) each(id##4) each(id##5) each(id##6) each(id##7)
#define SIXTY_FOUR(each, id) \
    EIGHT(each, id##0) EIGHT(each, id##1) EIGHT(each, id##2) EIGHT(each, id##3) \
    EIGHT(each, id##4) EIGHT(each, id##5) EIGHT(each, id##6) EIGHT(each, id##7)
#define QUARTER(each, id) \
    SIXTY_FOUR(each, id##0) SIXTY_FOUR(each, id##1) SIXTY_FOUR(each, id##2) SIXTY_FOUR(each, id##3) \
    SIXTY_FOUR(each, id##4) SIXTY_FOUR(each, id##5) SIXTY_FOUR(each, id##6) SIXTY_FOUR(each, id##7)
#define ALL(each) QUARTER(each, 0) QUARTER(each, 1) QUARTER(each, 2) QUARTER(each, 3)

ALL(COUNTER)
static const Function counters[MOST] = {ALL(ENTRY)};

static Function look_up(const char *name) {
    for (int at = 0; at < MOST; at++) {
        if (!names[at]) {
            names[at] = strdup(name);
            real[at] = real_look_up(name);
            asks[at] = !strncmp(name, "glGet", 5) || !strncmp(name, "glIs", 4) || !strncmp(name, "glCheck", 7);
        }
        if (strcmp(names[at], name) == 0) return real[at] ? counters[at] : NULL;
    }
    abort();
}

void *dlsym(void *library, const char *name) {
    void *(*real_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = real_dlsym(library, name);
    if (!found || strcmp(name, "eglGetProcAddress") != 0) return found;
    real_look_up = found;
    return look_up;
}
