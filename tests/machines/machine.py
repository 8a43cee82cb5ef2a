"""A machine whose GPUs are copies of the mock driver. mock_driver.c lists what can be set of each."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from program import ProgramTest

NVIDIA, AMD = 0x10DE, 0x1002
BACKENDS = ["vulkan", "webgpu"] if os.environ["SCREE_HAS_WEBGPU"] == "1" else ["vulkan"]
# With the fewest pipelines, as each device compiles them anew.
PLAIN = ["wall.ply", "--size=16x16", "--path=cpu", "--show=albedo", "--shadows=off", "--bloom=off"]


def uuid_on(bus):
    return f"{bus:02x}32f937-d72c-4106-c12f-20bd9faed9f6"


class MachineTest(ProgramTest):
    def setUp(self):
        super().setUp()
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.system = Path(scratch.name)
        self.log = self.system / "log"
        self.manifests = []

    def add_driver(self, library):
        manifest = self.system / f"{len(self.manifests)}.json"
        driver = {"library_path": str(library), "api_version": "1.3.0"}
        manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
        self.manifests.append(str(manifest))

    def add_gpu(self, bus, driver=os.environ["SCREE_MOCK_DRIVER"], **settings):
        library = self.system / f"libgpu{len(self.manifests)}.so"
        shutil.copy(driver, library)
        usual = {"name": "NVIDIA H100", "vendor": NVIDIA, "uuid": uuid_on(bus).replace("-", ""), "minor": 3}
        settings = {**usual, "bus": bus, "log": self.log, **settings}
        Path(f"{library}.txt").write_text("".join(f"{key} {value}\n" for key, value in settings.items()))
        self.add_driver(library)

    def environment(self, base=os.environ, **more):
        """Hides the real machine's drivers and NVML. The loader leaves the GPUs in the order of their drivers."""
        kept = {name: value for name, value in base.items() if not name.startswith(("CUDA_", "VK_DRIVER", "VK_ICD"))}
        return {
            **kept,
            "VK_ADD_DRIVER_FILES": ":".join(self.manifests),
            "VK_LOADER_DRIVERS_SELECT": ",".join([*(Path(path).name for path in self.manifests), "lavapipe.json"]),
            "VK_LOADER_DISABLE_SELECT": "1",
            "NODEVICE_SELECT": "1",
            "LD_LIBRARY_PATH": os.environ["SCREE_MOCK_NVML"],
            **more,
        }

    def devices(self, *arguments, **variables):
        return json.loads(self.scree("devices", "--json", *arguments, env=self.environment(**variables)).stdout)

    def buses(self, *arguments, **variables):
        gpus = [device for device in self.devices(*arguments, **variables) if device["kind"] != "software"]
        return [int(gpu["pci_address"].split(":")[1], 16) for gpu in gpus]

    def render(self, *arguments, status=0, **variables):
        """Gives what it said."""
        self.log.unlink(missing_ok=True)
        environment = self.environment(**variables)
        return self.scree("render", *PLAIN, "-o", "a.png", *arguments, status=status, env=environment).stderr

    def logged(self, event):
        """The buses of the GPUs to which that has happened, in order."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [int(line.split()[1]) for line in lines if line.startswith(event)]
