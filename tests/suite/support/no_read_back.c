// Preloaded into a host, this ends it if pixels are read back through a function that was looked up by name,
// as postfx looks up all of its own. A host that links OpenGL can still read.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *(*real_look_up)(const char *name);

static void read_back(void) {
    fputs("pixels were read back\n", stderr);
    abort();
}

static void *look_up(const char *name) {
    static const char *const starts[] = {"glReadPixels", "glReadnPixels", "glGetTexImage", "glGetnTexImage",
                                         "glGetTextureImage", "glGetTextureSubImage"};
    for (size_t at = 0; at < sizeof starts / sizeof *starts; at++) {
        if (strncmp(name, starts[at], strlen(starts[at])) == 0) {
            printf("watching %s\n", name);
            return read_back;
        }
    }
    return real_look_up(name);
}

void *dlsym(void *library, const char *name) {
    void *(*real_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = real_dlsym(library, name);
    if (!found || strcmp(name, "eglGetProcAddress") != 0) return found;
    real_look_up = found;
    return look_up;
}
