#!/usr/bin/env python3
"""Runs the DM capture library in the VM, and compares each capture with the run that wrote it."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(os.environ.get("SPRITESCOPE", "spritescope")).resolve()
SOURCE = Path(__file__).resolve().parents[2]
LIBRARY = SOURCE / "engine/capture/dm/spritescope.dm"
TIMEOUT_SECONDS = 120
CAPTURE = 'spritescope_capture(usr, "a.session")'


class DmLibraryTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)
        self.project = self.directory / "village"
        self.project.mkdir()
        for path in [*(SOURCE / "fixtures/village").iterdir(), LIBRARY, SOURCE / "tests/capture/features.dm"]:
            shutil.copyfile(path, self.project / path.name)
        self.append_code('#include "spritescope.dm"\n#include "features.dm"')

    def append_code(self, code):
        with (self.project / "village.dme").open("a") as project_file:
            project_file.write(f"\n{code}\n")

    def run_program(self, *arguments, expected_status=0):
        result = subprocess.run([PROGRAM, *arguments], cwd=self.directory, timeout=TIMEOUT_SECONDS,
                                stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, expected_status, result.stdout + result.stderr)
        return result

    def write_capture(self, code, **options):
        return self.run_program("run", "village/village.dme", "--eval", code, "--save-files", "output", **options)

    def inspect_frame(self, *source):
        """Returns the picture and the sprites in draw order, without the ids, which differ for new atoms."""
        self.run_program("render", *source, "-o", "frame.png")
        result = self.run_program("list", *source, "--json")
        self.assertEqual(result.stderr, "")
        sprites = [(sprite["plane"], sprite["layer"], sprite["verdict"])
                   for sprite in json.loads(result.stdout)["sprites"]]
        return (self.directory / "frame.png").read_bytes(), sprites

    def assert_capture_matches_run(self, setup_code="", capture_code=CAPTURE):
        self.write_capture(f"{setup_code}\n{capture_code}")
        expected_picture, expected_sprites = self.inspect_frame("village/village.dme", "--run", "--eval", setup_code)
        shutil.rmtree(self.project)
        picture, sprites = self.inspect_frame("output/a.session")
        self.assertGreater(len(sprites), 10)
        self.assertEqual(sprites, expected_sprites)
        self.assertTrue(picture == expected_picture, "the pictures differ")

    def test_village_is_one_self_contained_file(self):
        self.assert_capture_matches_run()
        self.assertEqual(os.listdir(self.directory / "output"), ["a.session"])
        self.assertIn("covers all 19", self.run_program("why", "output/a.session", "usr:cap").stdout)
        self.assertIn("/obj/lamp@5,4,1", self.run_program("why", "output/a.session", "/obj/lamp@5,4").stdout)

    def test_every_feature_matches(self):
        self.assert_capture_matches_run("add_features(usr)")

    def test_icons_can_be_copied_beside_session(self):
        self.assert_capture_matches_run("add_features(usr)", 'spritescope_capture(usr, "a.session", embed_icons = 0)')
        self.assertIn("a.session.icons", os.listdir(self.directory / "output"))

    def test_overlay_follows_owner_unless_it_has_own_dir(self):
        self.assert_capture_matches_run("add_directional_overlays(usr)")

    def test_dark_area_matches(self):
        self.assert_capture_matches_run("usr.client.view = 3; var/area/area = usr.loc.loc; area.luminosity = 0\n"
                                        "var/obj/lamp/lamp = locate(); lamp.luminosity = 3; usr.see_in_dark = 1")

    def test_edge_perspective_matches(self):
        self.assert_capture_matches_run("usr.client.perspective = EDGE_PERSPECTIVE; usr.loc = locate(1, 1, 1)")

    def test_pixel_movement_matches(self):
        self.assert_capture_matches_run("usr.step_size = 1; usr.step_x = 5; usr.step_y = -3")

    def test_side_map_matches(self):
        self.append_code("/world/map_format = SIDE_MAP")
        self.assert_capture_matches_run("usr.step_y = 5")

    def test_isometric_map_matches(self):
        self.append_code("/world/map_format = ISOMETRIC_MAP")
        self.assert_capture_matches_run(capture_code='spritescope_capture(usr, "a.session", margin = 2)')

    def test_default_view_fits_small_map(self):
        world_file = self.project / "world.dm"
        world_file.write_text(world_file.read_text().replace('\tview = "5x3"\n', ""))
        self.assert_capture_matches_run()

    def test_virtual_eye_follows_lazy_eye(self):
        self.assert_capture_matches_run("usr.client.lazy_eye = 2; usr.animate_movement = NO_STEPS; sleep(1)\n"
                                        "usr.loc = locate(5, 3, 1)")

    def test_later_frames_have_changes(self):
        self.write_capture('spawn(2) { del(locate(/obj/lamp)); usr.loc = locate(5, 3, 1) }\n'
                           'spritescope_capture(usr, "a.session", 0.5)')
        for frame, has_lamp, tile in [(1, True, [4, 3]), (5, False, [5, 3])]:
            source = ["output/a.session", "--frame", str(frame)]
            ids = [sprite["id"] for sprite in json.loads(self.run_program("list", *source, "--json").stdout)["sprites"]]
            self.assertEqual("/obj/lamp@5,4,1" in ids, has_lamp)
            self.assertIn(f"x {16 * (tile[0] - 1)} ", re.sub(r" +", " ", self.run_program("show", *source, "usr").stdout))

    def test_other_file_is_not_overwritten(self):
        result = self.write_capture('spritescope_capture(usr, "world.dm")', expected_status=1)
        self.assertIn("is not a capture", result.stdout + result.stderr)

    def test_library_defines_no_verb(self):
        self.assertNotRegex(LIBRARY.read_text(), r"/verb|\bverbs\b")


if __name__ == "__main__":
    unittest.main()
