#!/usr/bin/env python3
"""Tests `spritescope capture` on game.c. Skipped if the build has no SDL2."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(os.environ.get("SPRITESCOPE", "spritescope")).resolve()
GAME = PROGRAM.parent / "tests/capture/game"
SKIP_STATUS = 77
TIMEOUT_SECONDS = 120


def get_origin(comment):
    lines = Path(__file__).with_name("game.c").read_text().splitlines()
    return next(f"game.c:{number}" for number, line in enumerate(lines, 1) if f"/* {comment} */" in line)


class CaptureTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)
        (self.directory / "tmp").mkdir()

    def run_program(self, *arguments, expected_status=0, **variables):
        environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy",
                       "SDL_FRAMEBUFFER_ACCELERATION": "0", "TMPDIR": str(self.directory / "tmp"), **variables}
        result = subprocess.run([PROGRAM, *arguments], cwd=self.directory, env=environment, timeout=TIMEOUT_SECONDS,
                                stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, expected_status, result.stdout + result.stderr)
        return result

    def run_json(self, command, *arguments):
        return json.loads(self.run_program(command, "--json", *arguments).stdout)

    def record_game(self, mode, *options):
        return self.run_json("capture", "-o", "run.session", *options, "--", GAME, mode)

    def explain_sprite(self, sprite, frame=0):
        return self.run_json("why", "run.session", sprite, "--frame", str(frame))

    def test_frames_match_the_games_pixels(self):
        for mode in ("copies transforms blends clipped logical target streaming surfaces dirty shapes geometry scaled "
                     "translucent video uploaded palette concurrent cleared uncleared").split():
            with self.subTest(mode):
                result = self.run_json("capture", "--compare", "--", GAME, mode)
                self.assertEqual(result, {"frames": 4, "frame": 0, "percent": 100})

    def test_comparison_fails_if_pixels_differ(self):
        self.run_program("capture", "--compare", "--set", "crate.alpha=0", "--", GAME, "copies", expected_status=1)

    def test_sprites_are_named_after_files(self):
        for mode in "copies", "target", "surfaces", "geometry", "uploaded":
            with self.subTest(mode):
                self.record_game(mode, "--force")
                self.assertEqual(self.explain_sprite("hero", 1 if mode == "uploaded" else 2)["causes"][0]["by"], "crate")

    def test_origin_is_outside_the_draw_helper(self):
        self.record_game("copies")
        origin = self.run_json("show", "run.session", "hero")["vars"]["icon"]["origin"]
        self.assertEqual(origin, get_origin("hero call"))

    def test_id_is_kept_when_an_earlier_draw_disappears(self):
        self.record_game("copies")
        sprites = self.run_json("list", "run.session", "--frame", "3")["sprites"]
        self.assertEqual([sprite["id"] for sprite in sprites], ["hero", "crate", "crate#3"])

    def test_id_follows_the_position_among_the_draws_of_one_call(self):
        self.record_game("loop")
        sprites = self.run_json("list", "run.session", "--frame", "3")["sprites"]
        self.assertEqual([sprite["id"] for sprite in sprites], ["crate#2", "crate#3"])

    def test_origin_is_outside_an_inlined_draw_helper(self):
        self.run_program("capture", "-o", "run.session", "--", f"{GAME}-optimized", "copies")
        origin = self.run_json("show", "run.session", "hero")["vars"]["icon"]["origin"]
        self.assertEqual(origin, get_origin("hero call"))

    def test_order_and_its_fix_cite_draw_calls(self):
        self.record_game("copies")
        crate = f"crate ({get_origin('crate call')})"
        self.assertEqual(self.run_program("why", "run.session", "hero").stdout.splitlines()[:3], [
            "hero is hidden: crate covers all 64 of its pixels.",
            f"hero ({get_origin('hero call')}) is drawn before {crate}; draw it afterwards.",
            f"Fix 1: drawing hero after {crate} shows all of it."])

    def test_answers_name_no_layers_or_planes(self):
        self.record_game("target")
        for arguments in [("why", "hero"), ("why", "crate"), ("list",), ("groups",), ("trace",), ("pixel", "9,9")]:
            with self.subTest(arguments):
                output = self.run_program(arguments[0], "run.session", *arguments[1:]).stdout
                self.assertNotRegex(output, "layer|plane|KEEP_")

    def test_absent_sprite_cites_its_last_or_first_draw(self):
        for mode, sprite, frame, expected in [
                ("copies", "crate#2", "3", f"last drawn in frame 1, by {get_origin('temporary call')}."),
                ("target", "hero#2", "3", f"last drawn in frame 1, by {get_origin('nested call')}."),
                ("target", "hero#2", "0", f"first drawn in frame 1, by {get_origin('nested call')}.")]:
            with self.subTest(expected):
                self.record_game(mode, "--force")
                self.assertIn(expected, self.run_program("why", "run.session", sprite, "--frame", frame).stdout)

    def test_clear_hides_an_earlier_draw_of_its_frame(self):
        self.record_game("cleared")
        self.assertIn(f"before clear ({get_origin('clear call')})", self.run_program("why", "run.session", "hero").stdout)

    def test_answers_on_a_differing_frame_say_so(self):
        self.run_program("capture", "--compare", "-o", "run.session", "--set", "crate.alpha=0", "--", GAME, "loop",
                         expected_status=1)
        expected = "this frame differs from the game's own in 256 pixels (4.17%), in columns 1 to 16 and rows 2 to 17"
        self.assertIn(expected, self.run_program("why", "run.session", "crate#2", "--frame", "1").stdout)
        self.assertIn(expected, self.run_program("list", "run.session", "--frame", "1").stderr)
        self.assertNotIn("differs", self.run_program("why", "run.session", "crate#2", "--frame", "2").stdout)

    def test_compared_recording_reports_both_results(self):
        result = self.record_game("copies", "--compare")
        self.assertEqual((result["file"], result["frames"], result["percent"]), ("run.session", 4, 100))

    def test_launched_game_ends_with_the_capture(self):
        self.run_program("capture", "-o", "run.session", "--frames", "2", "--", "sh", "-c",
                         '"$0" endless & echo $! > pid; trap "" TERM; wait', GAME)
        self.assertFalse(Path("/proc", (self.directory / "pid").read_text().strip(), "exe").exists())

    def test_erased_sprites_do_not_accumulate(self):
        self.record_game("dirty")
        counts = [len(self.run_json("list", "run.session", "--frame", frame)["sprites"]) for frame in "13"]
        self.assertEqual(counts[1], counts[0])

    def test_clipped_sprite_cites_the_clip_call(self):
        self.record_game("clipped")
        self.assertEqual(self.explain_sprite("hero")["causes"][0]["origin"], get_origin("clip call"))
        self.assertIn(f"outside the clip rectangle set at {get_origin('clip call')}",
                      self.run_program("why", "run.session", "hero").stdout)

    def test_frame_count_ends_an_endless_game(self):
        self.assertEqual(self.record_game("endless", "--frames", "3")["frames"], 3)

    def test_last_frame_of_an_idle_game_is_recorded(self):
        self.assertEqual(self.record_game("idle", "--frames", "4")["frames"], 4)
        self.run_program("replay", "run.session", "--verify")

    def test_set_group_id_game_is_refused(self):
        game = shutil.copy(GAME, self.directory)
        try:
            os.chown(game, -1, next((group for group in os.getgroups() if group != os.getgid()), os.getgid() + 1))
        except OSError:
            self.skipTest("the file cannot be given another group")
        os.chmod(game, 0o2700)
        result = self.run_program("capture", "--compare", "--", game, "copies", expected_status=2)
        self.assertIn("is set-group-ID", result.stderr)

    def test_memory_limit_ends_an_endless_capture(self):
        result = self.run_program("capture", "-o", "run.session", "--", GAME, "endless", expected_status=2,
                                  SPRITESCOPE_CAPTURE_MEMORY="1")
        self.assertIn("at the memory limit of 1 MiB", result.stderr)

    def test_recording_verifies_after_temporary_files_are_removed(self):
        self.record_game("target")
        self.assertEqual(list((self.directory / "tmp").iterdir()), [])
        self.run_program("replay", "run.session", "--verify")

    def test_game_runs_through_a_launcher_script(self):
        result = self.run_json("capture", "--compare", "--", "sh", "-c", 'echo banner; "$0" copies; true', GAME)
        self.assertEqual(result["frames"], 4)

    def test_game_output_goes_to_standard_error(self):
        result = self.run_program("capture", "--compare", "--", "sh", "-c", 'echo out; echo error >&2; "$0" copies', GAME)
        self.assertEqual(result.stderr, "out\nerror\n")

    def test_errors_name_their_cause(self):
        for command, expected in [([GAME, "opengl"], "draws with OpenGL"), (["true"], "without presenting a frame"),
                                  ([GAME, "opengl-window"], "draws with OpenGL"),
                                  (["./missing"], "cannot run ./missing"), ([], "PROGRAM is missing")]:
            with self.subTest(expected):
                result = self.run_program("capture", "-o", "run.session", "--", *command, expected_status=2)
                self.assertIn(expected, result.stderr)


if __name__ == "__main__":
    if not GAME.exists():
        sys.exit(SKIP_STATUS)
    outcome = unittest.main(exit=False).result
    failed_count = len(outcome.failures) + len(outcome.errors)
    print(f"{max(outcome.testsRun - failed_count, 0)} passed, {failed_count} failed")
    sys.exit(failed_count > 0)
