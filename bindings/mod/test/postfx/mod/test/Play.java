package postfx.mod.test;

import static net.minecraft.core.particles.ParticleTypes.ENTITY_EFFECT;
import static net.minecraft.core.particles.ParticleTypes.TINTED_LEAVES;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static postfx.mod.test.Player.INVERTED;
import static postfx.mod.test.Player.SAME;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import java.util.function.UnaryOperator;
import net.minecraft.client.Minecraft;
import net.minecraft.client.renderer.GameRenderer;
import postfx.Motion;
import postfx.mod.PostfxMod;

/** What {@link ModTest} does inside the stand-in game. The game's folder holds the packs that it has prepared. */
public final class Play {
    private static final String TRANSPARENCY = "minecraft:post_effect/transparency.json";
    private static final String END_OF_FRAME = "minecraft:post_effect/end_of_frame.json";
    private static final String INVERT = "{'passes': [{'effect': 'invert'}]}";
    private static final String CALL = "function postfx:green {value:0.4}";
    /** Sends 0.2, which is 51 of 255. */
    private static final int MARKER = 0xfbfefd33;
    private static final int POTION = 0xff33ebff;

    private final Player player;
    private final Minecraft game;

    private Play(Minecraft game) {
        this.game = game;
        player = new Player(game);
    }

    /** Takes the shape, the API, the game's folder, and the names of this class's methods to run. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Minecraft game = new Minecraft(new File(arguments[2]), arguments[0].split(",")[0], arguments[1].equals("vk"));
        Play play = new Play(game);
        for (int i = 3; i < arguments.length; i++) {
            play.player.join();
            game.runTick();
            Play.class.getDeclaredMethod(arguments[i]).invoke(play);
        }
        game.close();
    }

    /** What {@code map.json} does: it inverts with no command, and then paints the green. */
    private static UnaryOperator<int[]> map(int green) {
        return rgb -> new int[] {255 - rgb[0], green, 255 - rgb[2]};
    }

    /** What {@code place.wgsl} shows, for a camera that looks along x with z to its right. */
    private static int[] place(int x, int y, int width, int height) {
        double ahead = y < height / 2 ? GameRenderer.NEAR_DISTANCE : GameRenderer.FAR_DISTANCE;
        double up = ahead * (2 * y + 1 - height) / height + GameRenderer.BOB;
        double right = ahead * (2 * x + 1 - width) / height;
        return new int[] {(int) Math.round(128 + 2 * (0.5 + ahead)), (int) Math.round(128 + 2 * up),
            (int) Math.round(128 + 2 * right)};
    }

    private void assertGameDraws(String exportsPack) {
        assertEquals(exportsPack, game.postEffects.get(END_OF_FRAME));
        assertEquals(exportsPack == null ? "vanilla" : exportsPack, game.postEffects.get(TRANSPARENCY));
    }

    void stages() {
        String file = "pack/assets/demo/postfx/pipelines/both.json";
        player.write("pack/assets/demo/postfx/effects/place.wgsl", Player.asset("place.wgsl"));
        player.write(file, "{'passes': [{'effect': 'invert'}, {'effect': 'place', 'stage': 'world'}]}");
        player.select("pack");
        Player.World inverted = (x, y, width, height) -> INVERTED.apply(place(x, y, width, height));
        player.comesToSee(inverted, INVERTED);
        game.gameRenderer.resize(40, 56);
        assertNull(player.difference(inverted, INVERTED));

        game.connection = null;
        assertNull("a menu", player.difference((x, y, width, height) -> GameRenderer.NEAR, SAME));
        player.join();
        // With no stage, what reads depth takes the whole pipeline before the hand.
        player.write(file, "{'passes': [{'effect': 'place'}, {'effect': 'invert'}]}");
        game.reloadResourcePacks();
        player.comesToSee(inverted, SAME);
        player.select();
        player.sees(SAME);
    }

    void export() {
        player.select("export");
        assertGameDraws(null);
        // Before the pipeline has been read.
        player.receive(CALL);
        player.comesToSee(map(102));
        player.receive(ENTITY_EFFECT, MARKER);
        player.sees(map(51));
        assertEquals(0, game.connection.particles.size());
        player.receive(ENTITY_EFFECT, POTION);
        player.receive(TINTED_LEAVES, MARKER | 255);
        player.sees(map(51));
        assertEquals(2, game.connection.particles.size());

        game.reloadResourcePacks();
        assertGameDraws(null);
        player.sees(map(51));
        player.join();
        player.sees(map(0));
        player.receive("rejoin");
        player.sees(map(102));
        player.receive("function postfx:reset");
        player.sees(map(0));
        // Packets may come before a world's first frame.
        player.join();
        player.receive(ENTITY_EFFECT, MARKER);
        player.sees(map(51));
        player.select();
        player.sees(SAME);
    }

    /** It ends with a mute, which the game's closing must save. */
    void mute() {
        player.select("export");
        player.comesToSee(map(0));
        player.receive("trigger postfx.mute");
        player.sees(INVERTED);
        player.join();
        player.sees(INVERTED);
        player.receive("trigger postfx.mute set 0");
        player.sees(map(0));
        player.receive("trigger postfx.mute");
        player.sees(INVERTED);
    }

    void stillMuted() {
        player.select("export");
        // Not one frame may show the muted pass.
        player.playsUntil("the export", () -> {
            assertTrue(player.difference(Player.walls(map(0)), map(0)) != null);
            return PostfxMod.isRunning("postfx");
        });
        player.sees(INVERTED);
        player.receive("rejoin");
        player.sees(INVERTED);
        player.receive("trigger postfx.mute set 0");
        player.sees(map(102));

        // What the settings mute, no server can unmute.
        player.write("config/postfx/settings.json", "{'mute': ['paint', 'shake',]}");
        player.comesToSee(INVERTED);
        player.receive("trigger postfx.mute");
        player.receive("trigger postfx.mute set 0");
        player.sees(INVERTED);
        player.write("config/postfx/settings.json", "{}");
        player.comesToSee(map(102));
        player.select();
    }

    void config() throws IOException {
        String file = "config/postfx/pipelines/mine.json";
        player.write("config/postfx/effects/Green.wgsl", Player.asset("map/effects/Green.wgsl"));
        player.write("config/postfx/pipelines/broken.json", "{'passes': [{'effect': 'missing'}]}");
        player.write(file, Player.asset("map/pipelines/map.json"));
        player.comesToSee(map(0));
        player.receive(ENTITY_EFFECT, MARKER, POTION);
        player.sees(map(51));
        assertEquals(1, game.connection.particles.size());

        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        player.write("config/postfx/settings.json", "{'mutes': [], 'listen': {'config:mine': " + port + "}}");
        player.playsUntil("the socket", () -> ask(port, "send green 1").contains("\"ok\":true"));
        player.sees(map(255));
        assertTrue(ask(port, "load demo").contains("\"ok\":false"));

        player.write("config/postfx/effects/Green.wgsl", Player.asset("map/effects/Green.wgsl").replace("c.r", "0.0"));
        player.comesToSee(rgb -> new int[] {0, 255, 255 - rgb[2]});
        game.reloadResourcePacks();
        player.write("config/postfx/settings.json", "{}");
        player.playsUntil("no socket", () -> ask(port, "status").isEmpty());
        Files.delete(player.folder.resolve(file));
        player.comesToSee(SAME);
        player.write("config/postfx/pipelines/broken.json", INVERT);
        player.comesToSee(INVERTED);
        Files.delete(player.folder.resolve("config/postfx/pipelines/broken.json"));
        player.comesToSee(SAME);
    }

    void packFolder() {
        String folder = "resourcepacks/mine/assets/mine/postfx/";
        player.write(folder + "effects/green.wgsl", Player.asset("map/effects/Green.wgsl"));
        player.write(folder + "pipelines/a.json", Player.asset("map/pipelines/map.json").replace("Green", "green"));
        player.select("resourcepacks/mine");
        player.receive(ENTITY_EFFECT, MARKER);
        player.comesToSee(map(51));
        player.write(folder + "effects/green.wgsl", Player.asset("map/effects/Green.wgsl").replace("c.r", "0.0 "));
        player.comesToSee(rgb -> new int[] {0, 51, 255 - rgb[2]});
        player.select();
    }

    /** Empty if nobody listens. */
    private static String ask(int port, String line) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            var replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
            return replies.lines().findFirst().orElse("");
        } catch (IOException | UncheckedIOException e) {
            return "";
        }
    }

    void api() {
        PostfxMod.add("other:map", Play.class, "assets/map/pipelines/map.json");
        PostfxMod.send("other:map", "green", 0.4);
        assertFalse(PostfxMod.isRunning("other:map"));
        player.playsUntil("the pipeline", () -> PostfxMod.isRunning("other:map"));
        player.sees(map(102));
        for (int i = 0; i < 3; i++) {
            PostfxMod.send("other:map", "blue", 1);
            PostfxMod.set("other:none", "invert.amount", 0);
        }
        PostfxMod.set("other:map", "invert.amount", 0);
        player.sees(rgb -> new int[] {rgb[0], 102, rgb[2]});
        player.join();
        player.sees(map(0));

        // It would arrive within any frame, but the clock stands while the game does.
        game.isPaused = true;
        PostfxMod.send("other:map", "green", 1, Motion.LINEAR.rate(1e6));
        player.sees(map(0));
        player.sees(map(0));
        game.isPaused = false;
        player.sees(map(255));

        // Two pipelines in one frame, of which a pack's is first.
        player.write("pack/assets/demo/postfx/pipelines/both.json", INVERT);
        player.select("pack");
        player.comesToSee(rgb -> new int[] {rgb[0], 255, rgb[2]});
        PostfxMod.remove("other:map");
        player.sees(INVERTED);

        PostfxMod.add("other:paint", Play.class, "assets/paint.json");
        PostfxMod.play("other:paint", "red");
        player.comesToSee(rgb -> new int[] {255, 0, 0});
        PostfxMod.stop("other:paint", "red");
        PostfxMod.send("other:paint", "paint", new double[] {0, 0.2, 1}, Motion.DEFAULT);
        player.sees(rgb -> new int[] {0, 51, 255});
        player.sees(rgb -> new int[] {0, 51, 255});
        PostfxMod.remove("other:paint");
        player.sees(INVERTED);
    }

    /** Each pack's pipeline would paint the green, if it could read the effect that it names. */
    void confinement() throws IOException {
        String green = Player.asset("map/effects/Green.wgsl");
        player.write("outside.wgsl", green);
        player.write("lower/assets/server/postfx/effects/lower.wgsl", green);
        player.write("server/assets/server/postfx/effects/own.wgsl", green);
        Map.of("absolute", player.folder.resolve("outside").toString(), "climbing", "../../../../../outside",
            "neighbour", "lower").forEach((name, effect) -> player.write("server/assets/server/postfx/pipelines/"
                + name + ".json", "{'passes': [{'effect': '" + effect + "'}]}"));
        player.write("server/assets/server/postfx/pipelines/z.json", INVERT);
        player.write("huge/assets/huge/postfx/pipelines/huge.json", INVERT);
        try (var file = new RandomAccessFile(player.folder.resolve("huge/assets/huge/postfx/big").toFile(), "rw")) {
            file.setLength(65 << 20);
        }
        player.select("huge", "lower", "server");
        // Pipelines are started and read in order, so the others have failed by now.
        player.playsUntil("the last pipeline", () -> PostfxMod.isRunning("server:z"));
        player.sees(INVERTED);
        player.write("server/assets/server/postfx/pipelines/neighbour.json", "{'passes': [{'effect': 'own'}]}");
        player.select("lower", "server");
        player.comesToSee(map(255));
        player.select();
    }

    void otherExports() {
        for (String pack : new String[] {"released", "private", "newer", "damaged"}) {
            player.select(pack);
            leavesAlone(pack);
        }
        // Only the upper of two is seen without the mod.
        player.select("export", "released");
        leavesAlone("released");
        player.select("released", "export");
        assertGameDraws(null);
        player.comesToSee(map(0));

        // The game's post effect still gets a marker that another pipeline has too.
        player.select("released");
        PostfxMod.add("other:map", Play.class, "assets/map/pipelines/map.json");
        player.comesToSee(map(0));
        game.connection.particles.clear();
        player.receive(ENTITY_EFFECT, MARKER);
        player.sees(map(51));
        assertEquals(1, game.connection.particles.size());
        PostfxMod.remove("other:map");

        player.select("broken");
        assertGameDraws(null);
        player.playsUntil("the export to be given back", () -> game.postEffects.containsKey(END_OF_FRAME));
        leavesAlone("broken");
    }

    /** The mod cannot run here at all, or cannot be steered. */
    void fallBack() {
        player.select("export");
        player.playsUntil("the game to draw the export", () -> game.postEffects.containsKey(END_OF_FRAME));
        for (int i = 0; i < 30; i++) {
            leavesAlone("export");
        }
    }

    void configOnly() {
        player.write("config/postfx/pipelines/mine.json", INVERT);
        player.comesToSee(INVERTED);
    }

    private void leavesAlone(String pack) {
        assertGameDraws(pack);
        game.connection.particles.clear();
        player.receive(CALL);
        player.sees(SAME);
        assertEquals("four copies of four parts", 16, game.connection.particles.size());
    }
}
