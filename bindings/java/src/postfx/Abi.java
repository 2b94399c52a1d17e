package postfx;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Map;
import postfx.PostfxException.Kind;

/** The functions and constants of postfx.h. Pointers are longs, since JNA passes primitives without garbage. */
final class Abi {
    static final int VERSION = 1;

    static final int OK = 0;
    static final int ERROR_ARGUMENT = 1;
    static final int ERROR_INPUT = 2;
    static final int ERROR_HOST = 3;
    static final int ERROR_DRAW = 4;
    static final int ERROR_NOT_FOUND = 6;
    static final int LOADING = 7;

    static final int BACKEND_OPENGL = 0;
    static final int BACKEND_PIXELS = 1;
    static final int BACKEND_VULKAN = 2;
    static final int ALLOW_FILES = 1;
    static final int ALLOW_QUIT = 2;
    static final int LOG_ERROR = 1;
    static final int LOG_WARNING = 2;

    // A missing symbol then fails the load and not a later call, and two mods' copies do not see each other.
    private static final int RTLD_NOW_LOCAL = 2;

    // Any address is an offset from here, which saves a Pointer for each read.
    private static final Pointer MEMORY = new Pointer(0);

    // JNA unloads a library that is collected.
    private static NativeLibrary library;

    private Abi() { }

    static void bind(Path file) {
        if (Native.POINTER_SIZE != Long.BYTES) {
            throw new PostfxException(Kind.LIBRARY, "postfx needs a 64-bit Java");
        }
        Map<String, ?> options = Platform.isLinux() ? Map.of(Library.OPTION_OPEN_FLAGS, RTLD_NOW_LOCAL) : Map.of();
        library = NativeLibrary.getInstance(file.toString(), options);
        int version = library.getFunction("postfx_abi_version").invokeInt(new Object[0]);
        if (version != VERSION) {
            throw new PostfxException(Kind.LIBRARY,
                file + " has ABI version " + version + ", but this jar needs version " + VERSION);
        }
        Native.register(Abi.class, library);
    }

    /** Must follow the call at once, since the message belongs to the thread. */
    static void check(int status) {
        if (status != OK) {
            throw new PostfxException(kind(status), lastError());
        }
    }

    static Kind kind(int status) {
        return switch (status) {
            case ERROR_ARGUMENT -> Kind.ARGUMENT;
            case ERROR_INPUT, ERROR_NOT_FOUND -> Kind.INPUT;
            case ERROR_HOST -> Kind.HOST;
            case ERROR_DRAW -> Kind.DRAW;
            default -> Kind.INTERNAL;
        };
    }

    static String lastError() {
        return string(postfx_last_error());
    }

    static String string(long address) {
        return address == 0 ? "" : new Pointer(address).getString(0, "UTF-8");
    }

    static long longAt(long address) {
        return MEMORY.getLong(address);
    }

    /** Reads and frees the string that a call gave back. */
    static String take(Block pointer) {
        long address = pointer.bytes.getLong(0);
        try {
            return string(address);
        } finally {
            postfx_free_string(address);
        }
    }

    static native long postfx_last_error();

    static native void postfx_free_string(long text);

    static native int postfx_create(long options, long instance);

    static native int postfx_ready(long instance);

    static native int postfx_wait(long instance);

    static native int postfx_load(long instance, long pipeline);

    static native void postfx_destroy(long instance);

    static native int postfx_asset_write(long asset, byte[] bytes, long length);

    static native int postfx_command(long instance, long line, long reply);

    static native int postfx_send(long instance, long channel, double target, long motion);

    static native int postfx_send_vector(long instance, long channel, long target, long count, long motion);

    static native int postfx_play(long instance, long cue, double at);

    static native int postfx_stop(long instance, long cue);

    static native int postfx_set(long instance, long params, long count);

    static native int postfx_channels(long instance, long names);

    static native int postfx_stats(long instance, long stats);

    static native int postfx_get(long instance, long channel, long reading);

    static native int postfx_save_state(long instance, long state);

    static native int postfx_restore_state(long instance, long state);

    static native int postfx_watch(long instance, int on);

    static native int postfx_listen(long instance, long address, long token, long bound);

    static native int postfx_quit_requested(long instance);

    static native int postfx_draw_gl(long instance, long frame);

    static native int postfx_draw_vk(long instance, long frame, long work);

    static native int postfx_draw_pixels(long instance, long frame);
}
