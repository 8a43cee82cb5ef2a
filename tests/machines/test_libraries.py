"""Scree's libraries stay out of a driver's way. host/host.c tests the same for a program that links Scree."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from machine import BACKENDS, MachineTest
from program import SCREE

BUNDLE = Path(os.environ["SCREE_BUNDLE"])
PROGRAMS = [path for path in (Path(SCREE), Path(f"{SCREE}-view")) if path.exists()]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


class Libraries(MachineTest):
    def test_a_driver_gets_its_own_newer_libraries(self):
        self.add_gpu(1, driver=os.environ["SCREE_NEWER_DRIVER"])
        environment = self.environment(LD_LIBRARY_PATH=os.environ["SCREE_STAND_INS"])
        for program in PROGRAMS:
            for backend in BACKENDS:
                with self.subTest(program=program.name, backend=backend):
                    listing = subprocess.run(
                        [program, "devices", "--backend", backend], env=environment, capture_output=True, text=True
                    )
                    self.assertRegex(listing.stdout, "(?s)NVIDIA H100.*llvmpipe", listing.stderr)
        self.assertEqual(self.render("--validate", LD_LIBRARY_PATH=os.environ["SCREE_STAND_INS"]), "")

    def test_a_driver_that_lacks_them_is_named_with_the_reason(self):
        self.add_gpu(1, driver=os.environ["SCREE_NEWER_DRIVER"])
        self.assertRegex(self.render(), "drawing in software.*failed to load.*undefined symbol: newer_")

    def test_nothing_has_a_common_name_or_a_path_that_others_inherit(self):
        for file in (*PROGRAMS, *BUNDLE.glob("lib*")):
            for tag, value in re.findall(r"\((\w+)\).*\[(.*)\]", output_of("readelf", "--dynamic", file)):
                with self.subTest(file=file.name, tag=tag):
                    self.assertNotEqual(tag, "RPATH")
                    if tag in ("NEEDED", "SONAME"):
                        self.assertRegex(value, r"^(libscree-|lib(c|m|dl|rt|pthread)\.so|ld-linux)")
                    if tag == "RUNPATH":
                        folders = {Path(folder.replace("$ORIGIN", str(file.parent))) for folder in value.split(":")}
                        self.assertEqual(
                            {folder.resolve() for folder in folders if folder.exists()}, {BUNDLE.resolve()}
                        )

    def test_no_common_symbol_enters_the_global_scope(self):
        libraries = set(re.findall(r"libscree-\S+(?= =>)", output_of("ldd", *PROGRAMS)))
        self.assertIn("libscree-zstd.so.1", libraries)
        for library in libraries:
            lines = output_of("nm", "--dynamic", "--defined-only", "--extern-only", BUNDLE / library).splitlines()
            names = [name for _, kind, name in map(str.split, lines) if kind != "A"]  # an A names a version
            self.assertEqual([name for name in names if not name.startswith("scree_")], [], library)


if __name__ == "__main__":
    unittest.main()
