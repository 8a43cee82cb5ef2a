import tempfile
import unittest
from pathlib import Path

from check_includes import violations

HEADERS = ["include/scree/rhi.h", "src/base/error.h", "src/graph/graph.h", "src/asset/asset.h"]


def check(path: str, header: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in [*((name, "") for name in HEADERS), (path, f'#include "{header}"\n')]:
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return "\n".join(violations(Path(folder)))


class IncludeRules(unittest.TestCase):
    def test_allowed(self) -> None:
        for path, header in [
            ("src/graph/a.c", "scree/rhi.h"),
            ("src/render/a.c", "graph/graph.h"),
            ("src/rhi/vulkan/a.c", "volk.h"),
            ("bench/draws/vulkan.c", "vulkan/vulkan.h"),
            ("src/base/a.c", "unistd.h"),
            ("apps/a.c", "scree/rhi.h"),
            ("tests/a.c", "graph/graph.h"),
        ]:
            with self.subTest(path=path, header=header):
                self.assertEqual(check(path, header), "")

    def test_refused(self) -> None:
        for path, header, cause in [
            ("src/rhi/a.c", "graph/graph.h", "rhi may not use graph"),
            ("src/graph/a.c", "../asset/asset.h", "graph may not use asset"),
            ("src/cook/a.c", "scree/rhi.h", "cook may not use rhi"),
            ("src/rhi/a.c", "vulkan/vulkan.h", "belongs in src/rhi/vulkan/"),
            ("bench/a.c", "vulkan/vulkan.h", "belongs in src/rhi/vulkan/"),
            ("src/asset/a.c", "sys/mman.h", "belongs in src/base/"),
            ("apps/a.c", "base/error.h", "only public headers"),
            ("src/new/a.c", "stdio.h", "does not know its layer"),
        ]:
            with self.subTest(path=path, header=header):
                self.assertIn(cause, check(path, header))
