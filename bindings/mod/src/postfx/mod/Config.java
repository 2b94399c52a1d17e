package postfx.mod;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The folder {@code config/postfx}. Only the worker uses it. */
final class Config {
    private static final Gson GSON = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
    private static final String SETTINGS = "settings.json";
    private static final String MUTES = "mutes.json";

    private record Settings(Set<String> mute, Map<String, Integer> listen) {
        Settings {
            // Gson reads a comma at the end of a list as one more item.
            mute = mute == null ? Set.of() : Set.copyOf(mute.stream().filter(Objects::nonNull).toList());
            listen = listen == null ? Map.of() : listen;
        }
    }

    private final Path folder;
    private final Map<String, Set<String>> mutes = new TreeMap<>();
    private Settings settings = new Settings(null, null);
    private String settingsText;
    private boolean areMutesUnread;

    Config(Path folder) {
        this.folder = folder.toAbsolutePath();
        try {
            Files.createDirectories(folder.resolve("pipelines"));
            GSON.fromJson(read(MUTES), new TypeToken<Map<String, Set<String>>>() { })
                .forEach((id, names) -> mutes.put(id, Set.copyOf(names)));
        } catch (IOException | RuntimeException e) {
            warn("read", MUTES, e);
            areMutesUnread = Files.exists(folder.resolve(MUTES));
        }
    }

    /** After an error, the settings stay as they were. */
    void readSettings() {
        try {
            String text = read(SETTINGS);
            // An editor may empty a file before it writes it.
            if (!text.isBlank() && !text.equals(settingsText)) {
                settingsText = text;
                settings = Objects.requireNonNull(GSON.fromJson(text, Settings.class));
                GSON.fromJson(text, JsonObject.class).keySet().stream()
                    .filter(key -> !List.of("mute", "listen").contains(key))
                    .forEach(key -> Log.warn(folder.resolve(SETTINGS) + ": unknown setting `" + key
                        + "`; expected `mute` or `listen`"));
            }
        } catch (IOException | RuntimeException e) {
            warn("read", SETTINGS, e);
        }
    }

    List<Source> pipelines() {
        try (Stream<Path> files = Files.list(folder.resolve("pipelines"))) {
            return files.filter(file -> Packs.isPipeline(file.getFileName().toString())).sorted().map(file -> {
                String id = "config:" + file.getFileName().toString().replaceFirst("\\.json$", "");
                return new Source(id, Source.Origin.CONFIG, file.toString(), null);
            }).toList();
        } catch (IOException | RuntimeException e) {
            warn("list", "pipelines", e);
            return List.of();
        }
    }

    /** Null for no socket. */
    Integer portOf(String id) {
        return settings.listen.get(id);
    }

    Set<String> alwaysMuted() {
        return settings.mute;
    }

    Set<String> mutesOf(String id) {
        return mutes.getOrDefault(id, Set.of());
    }

    void keepMutes(String id, Set<String> names) {
        if (names.equals(mutesOf(id))) {
            return;
        }
        mutes.compute(id, (key, old) -> names.isEmpty() ? null : names);
        try {
            if (areMutesUnread) {
                Files.copy(folder.resolve(MUTES), folder.resolve(MUTES + ".old"), StandardCopyOption.REPLACE_EXISTING);
                areMutesUnread = false;
            }
            // A crash must not leave half a file.
            Path draft = Files.writeString(folder.resolve(MUTES + ".new"), GSON.toJson(mutes) + "\n");
            Files.move(draft, folder.resolve(MUTES), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            warn("write", MUTES, e);
        }
    }

    private String read(String name) throws IOException {
        try {
            return Files.readString(folder.resolve(name));
        } catch (NoSuchFileException e) {
            return "{}";
        }
    }

    private void warn(String verb, String name, Exception cause) {
        Log.warn("cannot " + verb + " " + folder.resolve(name) + ": " + cause);
    }
}
