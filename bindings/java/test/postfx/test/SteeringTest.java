package postfx.test;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static postfx.test.Kit.assertContains;
import static postfx.test.Kit.assertFails;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.After;
import org.junit.Test;
import postfx.GlFrame;
import postfx.Motion;
import postfx.Postfx;
import postfx.PostfxException;
import postfx.PostfxException.Kind;
import postfx.Reading;
import postfx.Reply;

/** Commands, typed sends, readings and saved state. */
public class SteeringTest {
    private static final double EXACT = 1e-4;

    private final Postfx fx = Kit.onPixels("fade").player("Zo\u00eb").build();

    @After
    public void close() {
        fx.close();
    }

    private Reading after(double seconds, double target, Motion motion) {
        fx.command("reset");
        fx.send("fade", target, motion);
        // An earlier time than the last counts as standing still.
        Kit.draw(fx, 0);
        Kit.draw(fx, seconds);
        return fx.get("fade");
    }

    @Test
    public void aReadingHasEveryFigure() {
        assertEquals(new Reading(false, 0, 0, 0, 600), fx.get("fade"));
        fx.send("fade", 0.75);
        Kit.draw(fx, 0);
        Kit.draw(fx, 2);
        assertEquals(new Reading(true, 0.5, 0.75, 0.25, 2), fx.get("fade"));
    }

    @Test
    public void everyMotionFollowsItsFormula() {
        assertEquals(0.75, after(0.5, 0.75, Motion.SET).output(), EXACT);
        assertEquals(0.5 * 0.2, after(0.5, 0.75, Motion.LINEAR.rate(0.2)).output(), EXACT);
        assertEquals(1 - 0.5 * 0.2, after(0.5, 0.75, Motion.LINEAR_WRAP.rate(0.2)).output(), EXACT);
        assertEquals(0.4 * 0.5 * 0.5 / 2, after(0.5, 0.75, Motion.ACCELERATED.rate(0.4)).output(), EXACT);
        assertEquals(1 - 0.4 * 0.5 * 0.5 / 2, after(0.5, 0.75, Motion.ACCELERATED_WRAP.rate(0.4)).output(), EXACT);
        assertEquals(3, after(2, 100, Motion.ACCELERATED.maxSpeed(3).rate(10)).speed(), EXACT);
        assertEquals(0.9 - 0.25, after(1, 0, Motion.DEFAULT.from(0.9)).output(), EXACT);
    }

    @Test
    public void anEasedMotionArrivesInItsTime() {
        assertEquals(0.8 * 0.25 * 0.25, after(1, 0.8, Motion.over(4).ease("in_quad")).output(), EXACT);
        assertEquals(0.8, after(0, 0.8, Motion.over(0)).output(), EXACT);
        assertFails(Kind.INPUT, "in_quad", () -> fx.send("fade", 1, Motion.over(1).ease("in_qaud")));
    }

    @Test
    public void aCuePlaysAndAColourIsSentWhole() {
        String json = "{'channels': [{'name': 'tint', 'initial': [0, 0, 0]}], 'passes': [], 'cues': {'go': ["
            + "{'channel': 'tint', 'value': [1, 2, 4], 'over': 2}, {'at': 3, 'channel': 'tint', 'value': '#000000'}]}}";
        byte[] bytes = json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
        try (Postfx own = Postfx.builder().pixels().assets("p.json", name -> new ByteArrayInputStream(bytes)).build()) {
            own.play("go", 0.5);
            Kit.draw(own, 0);
            assertEquals(0.5, own.get("tint.y").output(), EXACT);
            own.stop("go");
            Kit.draw(own, 9);
            assertEquals(4, own.get("tint.z").output(), EXACT);
            own.send("tint", new double[] {7, 8, 9}, Motion.SET);
            assertEquals(8, own.get("tint.y").output(), EXACT);
            assertFails(Kind.INPUT, "3 numbers", () -> own.send("tint", 1));
            assertFails(Kind.INPUT, "gone", () -> own.play("gone"));
        }
    }

    @Test
    public void aWrongSendThrowsAndChangesNothing() {
        assertFails(Kind.INPUT, "fadd", () -> fx.send("fadd", 1));
        assertFails(Kind.INPUT, "fadd", () -> fx.get("fadd"));
        assertThrows(PostfxException.class, () -> fx.send("fade", Double.NaN));
        assertThrows(PostfxException.class, () -> fx.send("fade", 1, Motion.LINEAR.rate(-1)));
        assertFalse(fx.get("fade").seen());
    }

    @Test
    public void aCommandGivesItsJson() {
        assertEquals(new Reply(true, "", "{\"ok\":true}"), fx.command("reset"));
        assertTrue(fx.command("send fade 0.5").ok());
        assertContains("\"target\":0.5", fx.command("get fade").json());
        assertEquals(new Reply(true, "", ""), fx.command(""));
        assertEquals(new Reply(true, "", ""), fx.command("# a comment"));
    }

    @Test
    public void whateverAServerSaysIsRefusedWithoutAnException() {
        List<String> lines = List.of("dance", "send", "send fade 1\0", "send fade \ud800", "{", "load demo", "quit",
            "screenshot out.png", "wait 1000", "send fade 1\nquit", "x".repeat(1 << 20),
            "{\"command\":" + "[".repeat(60_000), "/particle entity_effect{color:" + "[".repeat(60_000));
        for (String line : lines) {
            Reply reply = fx.command(line);
            assertFalse(reply.json(), reply.ok() || reply.error().isEmpty());
            assertContains("{\"ok\":false,\"error\":", reply.json());
        }
        assertFalse(fx.get("fade").seen() || fx.quitRequested());
    }

    @Test
    public void nulDoesNotCutAStringShort() {
        assertFails(Kind.ARGUMENT, "NUL", () -> fx.send("fade\0x", 1));
        assertFails(Kind.ARGUMENT, "NUL", () -> fx.get("fade\0x"));
        assertFails(Kind.ARGUMENT, "NUL", () -> fx.restoreState(fx.saveState() + "\0x"));
        assertFails(Kind.ARGUMENT, "NUL", () -> fx.listen("0", "secret\0x"));
        assertFails(Kind.ARGUMENT, "NUL", () -> new GlFrame().layer("clouds\0x", 1));
        assertFails(Kind.ARGUMENT, "NUL", () -> Postfx.builder().pixels().pipeline("demo\0x").build());
        assertFails(Kind.ARGUMENT, "NUL", () -> Postfx.builder().pixels().player("a\0x").build());
    }

    @Test
    public void stringsAreUtf8WhateverTheDefaultCharsetIs() {
        assertNotEquals("the script sets another", StandardCharsets.UTF_8, Charset.defaultCharset());
        String name = "\u00e9\u96fe\ud83c\udf2b";
        assertFails(Kind.INPUT, name, () -> fx.get(name));
        assertContains(name, fx.command("get " + name).json());
    }

    @Test
    public void aParticleForAnotherPlayerIsSkipped() {
        String color = List.of(254 / 255.0, 253 / 255.0, 1.0, 251 / 255.0).toString().replace(" ", "");
        String particle = "/particle entity_effect{color:" + color + "} ~ ~ ~ 0 0 0 1 1 force ";
        assertContains("\"skipped\":true", fx.command(particle + "Alex").json());
        assertFalse(fx.get("fade").seen());
        assertEquals("", fx.command(particle + "Zo\u00eb").error());
        assertEquals(1, fx.get("fade").target(), 0);
    }

    @Test
    public void aFadeGoesOnInAnotherInstanceOnAnotherClock() {
        after(1, 1, Motion.DEFAULT);
        try (Postfx next = Kit.onPixels("fade").build()) {
            assertThrows(PostfxException.class, () -> next.restoreState("[1"));
            next.restoreState(fx.saveState());
            Kit.draw(next, 500);
            Kit.draw(next, 502);
            assertEquals((1 + 2) * 0.25, next.get("fade").output(), EXACT);
        }
    }

    @Test
    public void eachPermissionAllowsOnlyItsOwnCommands() {
        try (Postfx quits = Postfx.builder().pixels().allowQuit().build();
            Postfx loads = Postfx.builder().pixels().allowFiles().build()) {
            assertFalse(quits.command("load demo").ok() || loads.command("quit").ok() || quits.quitRequested());
            assertTrue(quits.command("quit").ok() && quits.quitRequested());
            assertEquals("", loads.command("load demo").error());
        }
    }

    @Test
    public void theSocketSteersUntilItIsStopped() throws IOException {
        String address = fx.listen("0", "open-sesame-0123456789");
        assertContains("\"ok\":false", Kit.ask(address, "send fade 1"));
        assertFalse(fx.get("fade").seen());
        Kit.ask(address, "auth open-sesame-0123456789", "send fade 0.5");
        assertEquals(0.5, fx.get("fade").target(), 0);
        fx.stopListening();
        assertThrows(ConnectException.class, () -> Kit.ask(address, "status"));
    }
}
